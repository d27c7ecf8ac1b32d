"""Repairs grades. Each repair is one transaction, which a dry run rolls back."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from scout_core import ScoutError
from scout_grading.api import InvalidGrades, StateManager, Submission, read_grades
from scout_store_sql.api import Database

from ._findings import Findings, classes_of, corruption, counted, evaluation_ids


class _Rollback(Exception):
    """Rolls a dry run back."""


@contextmanager
def _transaction(db: Database, *, commit: bool) -> Iterator[None]:
    with suppress(_Rollback), db.transaction():
        yield
        if not commit:
            raise _Rollback


def remediate(
    db: Database,
    writer: StateManager,
    audited: Findings,
    replacements: Mapping[int, Mapping[str, Any]],
    *,
    apply: bool,
) -> dict[str, Any]:
    with _transaction(db, commit=apply):
        if corruption(read_grades(db)) != audited:
            raise ScoutError(
                "the manifest is stale: the grades have changed since the audit, so its digest no "
                "longer matches. Nothing was changed. Audit again, and review the new report."
            )
        bad = audited["affected_grade_ids"]
        if strays := sorted(replacements.keys() - set(bad)):
            raise ScoutError(f"grade {strays[0]} has a replacement, but the audit did not find it")
        writer.flag(bad)
        _replace(db, writer, replacements)
        verified = _verify(db, set(bad) - replacements.keys())
    if not apply:
        outcome = counted(would_flag=bad, would_replace=sorted(replacements))
        return {"dry_run": True, **outcome, "digest_verified": True}
    applied = len(replacements)
    return {"dry_run": False, **counted(flagged=bad), "replacements_applied": applied, **verified}


def _replace(
    db: Database, writer: StateManager, replacements: Mapping[int, Mapping[str, Any]]
) -> None:
    grade_ids = {}
    for graded in read_grades(db, replacements.keys()):
        if graded.subject is None:
            raise ScoutError(f"grade {graded.id} has no evaluation, so it can only be flagged")
        grade_ids[graded.subject.evaluation_id] = graded.id
    submissions = [Submission(evaluation, replacements[id]) for evaluation, id in grade_ids.items()]
    try:
        writer.save_all(submissions, source="migration")
    except InvalidGrades as invalid:
        lines = [
            f"the replacement for grade {grade_ids[each.evaluation_id]}: {problem}"
            for each, problem in invalid.problems
        ]
        raise ScoutError("\n".join([*lines, "Nothing was changed."])) from invalid


def _verify(db: Database, unreplaced: set[int]) -> Findings:
    """Read the grades back as scans and exports will, and refuse if a bad one would be used."""
    bad = [each for each in read_grades(db) if each.id in unreplaced or classes_of(each)]
    unflagged = [each.id for each in bad if not each.needs_regrade]
    # Prompts, the learner and exports all begin by dropping each grade that has an exclusion.
    reachable = [each for each in bad if not each.exclusion]
    if left := unflagged or [each.id for each in reachable]:
        raise ScoutError(
            f"grade {left[0]} would still be bad and in use, so everything was rolled back. "
            "Look for a trigger on `grades` that Scout did not make."
        )
    ids = evaluation_ids(reachable)
    return {
        "remaining_known_bad_count": len(unflagged),
        **counted("evaluation", signal_reachable=ids, export_reachable=ids),
    }


def converge(
    db: Database, writer: StateManager, audited: Findings, *, apply: bool
) -> dict[str, Any]:
    listed = {*audited["missing_revision_grade_ids"], *audited["divergent_revision_grade_ids"]}
    with _transaction(db, commit=apply):
        repaired = writer.converge(listed)
        after = list(read_grades(db, listed))
        if gone := sorted(listed - {each.id for each in after}):
            raise ScoutError(
                f"the manifest is stale: grade {gone[0]} is not in this database. "
                "Nothing was changed. Run `grade-corpus convergence-audit` again."
            )
    groups = {
        "repaired" if apply else "would_repair": repaired,
        "already_converged": sorted(listed - set(repaired)),
    }
    return {"dry_run": not apply, **counted(**groups)}
