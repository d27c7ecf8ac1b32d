"""What a plugin needs to write a promotion report, and the evidence behind it."""

from ._documents import accepted, evidence_record, grade_record, is_sound
from ._mandates import Mandate, last_demotion, mandate_for
from ._quality import quality_bar
from ._reporting import prints_report
from ._reports import Criterion, Report

__all__ = [
    "Criterion", "Mandate", "Report", "accepted", "evidence_record", "grade_record",
    "is_sound", "last_demotion", "mandate_for", "prints_report", "quality_bar",
]  # fmt: skip
