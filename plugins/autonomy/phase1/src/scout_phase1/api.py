"""The public names of phase1. docs/integrator/extending.md says what they are for."""

from scout_paa_records.api import Criterion, Report

from ._audit import audit, ungraded_sample, unreadiness

__all__ = ["Criterion", "Report", "audit", "ungraded_sample", "unreadiness"]
