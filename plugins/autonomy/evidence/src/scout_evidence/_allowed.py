"""The allow-list. A field stays only if it is named here, and its value has the expected form."""

import re
from collections.abc import Collection, Iterable
from typing import Any

from scout_core import Dossier, Status
from scout_grading.api import causal_form
from scout_phase1.api import Report

from ._redaction import Rule


def _matching(pattern: str) -> Rule:
    return lambda value: isinstance(value, str) and re.fullmatch(pattern, value)


def _one_of(*choices: str) -> Rule:
    return lambda value: value in choices


def _number(value: Any) -> bool:
    """True and false are numbers too."""
    return isinstance(value, int | float)


def _numbers(*names: str) -> dict[str, Rule]:
    return dict.fromkeys(names, _number)


_CODE = _matching(r"[a-z][a-z0-9_]{0,63}")
_NAME = _matching(r"[\w.-]{1,100}")
_MODEL = _matching(r"(?=.{1,100}\Z)\w[\w.+-]*(/\w[\w.+-]*)?([:@][\w.+-]+)*")
_TIME = _matching(r"\d{4}-\d\d-\d\d(T[\d:.]+Z)?")
_POSTURE = _one_of("answer", "engage", "ask", "abstain")

_PLAINLY_WORDED = {
    "window_at_least_14_days", "production_live_scans_present", "active_project_set_exact",
    "historical_dossier_readiness", "external_approval_exact_revision", "setup_unchanged",
    "complete_schema_v3_grades", "accept_rate_lower_bound", "attributable_deterministic_gate_block",
    "graded_bluesky_parent_context_change", "surfaced_pairing_and_rate",
    "historical_content_replay", "evaluation_corpus",
}  # fmt: skip
"""The criteria whose findings are Scout's own sentences about projects, ids, dates and counts."""


def for_audit(report: Report) -> Rule:
    findings = [f for c in report.criteria if c.name in _PLAINLY_WORDED for f in c.findings]
    return {
        **_numbers("schema_version", "declaration_version", "eligible"),
        **dict.fromkeys(("report", "task", "scope"), _NAME),
        "generated_at": _TIME,
        "window": {"from": _TIME, "to": _TIME},
        "missing": [_one_of(*findings)],
        "criteria": {
            "*": {
                **_numbers("passed", "numerator", "denominator"),
                "title": _one_of(*(each.title for each in report.criteria)),
                "outcome": _CODE,
                "findings": [_one_of(*findings)],
                # Not the reference of an external approval, which names a page or a person.
                "evidence_refs": [_matching(r"evaluations:\d+|dossier_revisions:[0-9a-f]{64}")],
            }
        },
        "counts": {"*": _number},
        "settings": {"*": _number},
    }


def for_source(platforms: Collection[str]) -> Rule:
    """A file of posts can put any text in `platform`."""
    return {**_numbers("post_key", "live", "edited"), "platform": _one_of("file", *platforms)}


def for_evaluation(dossier: Dossier) -> dict[str, Rule]:
    return {
        **_numbers("id", "candidate_id", "post_key", "scan_id", "score", "in_window"),
        **_numbers("edited", "answered", "backfill", "erased"),
        "project": _NAME,
        "dossier_revision": _one_of(dossier.revision),
        "status": _one_of(*Status),
        "evaluated_on": _TIME,
        "draft": {
            "posture": _POSTURE,
            # An id that the dossier lacks is a model's invention, and may quote the post.
            "segments": [
                {
                    "type": _one_of("declarative", "resource", "question", "framing"),
                    "fact_id": _id_of(dossier.facts),
                    "resource_id": _id_of(dossier.resources),
                }
            ],
        },
        "verdicts": [_VERDICT],
        "violations": [{"gate": _NAME, "reason_code": _CODE, "segment_index": _number}],
    }


def _id_of(entries: Iterable[Any]) -> Rule:
    return _one_of(*(each.id for each in entries))


_VERDICT: Rule = {
    "step": _CODE,
    "value": _CODE,
    "score": _number,
    "reason_codes": [_CODE],
    "pins": {"model": _MODEL},
    "by": {
        **dict.fromkeys(("kind", "name", "version"), _NAME),
        "profile": {
            **dict.fromkeys(("property", "target", "technique", "epistemic_status"), _CODE),
            "evaluation_basis": _matching(r"\w+:[\w.-]+"),
            "version": _NAME,
            "authority": _CODE,
        },
    },
}

PARENT: Rule = _numbers("reply_post_key")
BEFORE: Rule = _numbers("bytes")

# A stored grade may be corrupt, with free text where a choice belongs.
GRADE: Rule = {
    **_numbers("grade_id", "evaluation_id", "revision", "grade_revision_id", "schema_version"),
    **_numbers("relevant", "needs_regrade", "drawn"),
    "project": _NAME,
    "source": _one_of("cli", "web", "migration"),
    "graded_at": _TIME,
    "exclusion": _CODE,
    "relevance_judgment": _one_of("correct", "false_positive", "false_negative"),
    "action_judgment": _one_of("accept", "fail"),
    "dimensions": [_one_of(*(each.name for each in causal_form()))],
    "factual_disposition": _one_of("unsupported", "contradicted"),
    "posture_should_have_been": _POSTURE,
}
