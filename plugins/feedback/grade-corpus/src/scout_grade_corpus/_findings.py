"""Finds what is wrong with stored grades. Nothing here does I/O, and no finding quotes a grade."""

from collections.abc import Iterable
from itertools import combinations
from typing import Any

from scout_core import canonical_json, sha256
from scout_grading.api import SCHEMA_VERSION, Graded

type Findings = dict[str, Any]

CLASSES = {
    "validator_failure": "Invalid, or its evaluation is missing or mismatched",
    "inverted_web_semantics": "A web grade of a not-relevant evaluation",
    "manufactured_cli_data": "A placeholder note, or only usefulness with no note or detail",
    "noop_posture_correction": "The corrected posture is the actual one",
    "historical_abstain_confusion": "The posture abstain, with the status not_relevant",
    "declined_draft_accepted": "It accepts a draft that an operator declined",
}
_LISTED_ONLY_IF_FOUND = {"declined_draft_accepted"}
"""Release 0.1.0 lacked these classes, and its manifests must still match a corpus without them."""
_MOST_TO_REGRADE = 20


def classes_of(graded: Graded) -> list[str]:
    holds = {
        "validator_failure": graded.fault is not None,
        "declined_draft_accepted": graded.accepts_declined_draft,
    }
    # The other classes are mistakes of old forms. In a current grade the same values are valid.
    if graded.row["schema_version"] in range(SCHEMA_VERSION):
        holds |= _faults_of_old_forms(graded)
    return [name for name in CLASSES if holds.get(name)]


def _faults_of_old_forms(graded: Graded) -> dict[str, bool]:
    source, grade, subject = graded.row["source"], graded.grade, graded.subject
    dropped = subject is not None and subject.status == "not_relevant"
    posture, corrected = subject.posture if subject else None, grade["posture_should_have_been"]
    given = {name for name, value in grade.items() if value and not name.endswith("_judgment")}
    bare = grade["dimensions"] == ["usefulness"] and given == {"dimensions"}
    placeholder = grade["failure_note"] == "no-note-provided"
    return {
        "inverted_web_semantics": source == "web" and dropped,
        "manufactured_cli_data": source == "cli" and (placeholder or bare),
        "noop_posture_correction": corrected is not None and corrected == posture,
        "historical_abstain_confusion": dropped and "abstain" in (posture, corrected),
    }


def corruption(grades: Iterable[Graded]) -> Findings:
    """Classify the grades that are not flagged yet."""
    total = 0
    members: dict[str, list[Graded]] = {name: [] for name in CLASSES}
    affected = []
    for graded in (each for each in grades if not each.needs_regrade):
        total += 1
        if names := classes_of(graded):
            affected.append(graded)
        for name in names:
            members[name].append(graded)
    ids = {name: {each.id for each in some} for name, some in members.items()}
    shared = {f"{a}__{b}": sorted(ids[a] & ids[b]) for a, b in combinations(CLASSES, 2)}
    return {
        "total_eligible_grades": total,
        "classes": {
            name: _described(some)
            for name, some in members.items()
            if some or name not in _LISTED_ONLY_IF_FOUND
        },
        "intersections": {pair: both for pair, both in shared.items() if both},
        "affected_total": len(affected),
        "affected_grade_ids": [each.id for each in affected],
        "affected_evaluation_ids": evaluation_ids(affected),
        # Hashing the rows makes any change after the audit show, even if the row is still corrupt.
        "affected_rows_sha256": sha256(canonical_json([each.row for each in affected])),
    }


def _described(grades: list[Graded]) -> dict[str, Any]:
    few = 1 <= len(grades) <= _MOST_TO_REGRADE
    return {
        "grade_ids": [each.id for each in grades],
        "evaluation_ids": evaluation_ids(grades),
        "count": len(grades),
        "disposition": "flag_and_manual_regrade" if few else "flag",
    }


def evaluation_ids(grades: Iterable[Graded]) -> list[int]:
    ids = (each.row["evaluation_id"] for each in grades)
    return sorted(id for id in ids if isinstance(id, int))


def convergence(grades: Iterable[Graded]) -> Findings:
    """Compare each grade with its latest revision."""
    ids: dict[str, list[int]] = {"converged": [], "missing_revision": [], "divergent_revision": []}
    mismatches = {}
    for graded in grades:
        if graded.divergent_fields:
            ids["divergent_revision"].append(graded.id)
            mismatches[str(graded.id)] = list(graded.divergent_fields)
        else:
            ids["converged" if graded.revision else "missing_revision"].append(graded.id)
    return {"total_grades": sum(map(len, ids.values())), **counted(**ids), "mismatches": mismatches}


def counted(of: str = "grade", /, **groups: list[int]) -> Findings:
    """Return the keys `NAME_count` and `NAME_grade_ids` for each group."""
    return {
        key: value
        for name, ids in groups.items()
        for key, value in ((f"{name}_count", len(ids)), (f"{name}_{of}_ids", ids))
    }
