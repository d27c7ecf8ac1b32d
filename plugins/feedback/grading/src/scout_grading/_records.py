"""A grade, what it is about, and the rules for whether it may be used. Nothing here does I/O."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from attrs import frozen

from scout_core import Status, sha256

from ._contract import FIELDS, SCHEMA_VERSION, TEXT_FIELDS, contract_problems

SOURCES = ("cli", "web", "migration")
ERASED = "[erased]"
"""This replaces a free text that was erased with its post. The grade stays valid."""

type Row = Mapping[str, Any]
"""A row of `grades`, by column. It may be corrupt."""


def stamp(moment: datetime) -> str:
    """Format a time as `graded_at` has it: in UTC, to the millisecond."""
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _is_stamp(text: str) -> bool:
    try:
        return stamp(datetime.fromisoformat(text)) == text
    except (ValueError, OverflowError):
        return False


def pin_of(text: str) -> str:
    return f"sha256:{sha256(text)}"


def payload_of(row: Row) -> dict[str, Any]:
    """The row as a revision keeps it."""
    return {**row, **{name: pin_of(row[name]) for name in TEXT_FIELDS if row[name] is not None}}


def order_of(row: Row) -> tuple[int, int]:
    """A key that sorts grades as they were given."""
    return row["sequence"] if isinstance(row["sequence"], int) else 0, int(row["id"])


@frozen(kw_only=True)
class Subject:
    """What grading needs to know of an evaluation."""

    evaluation_id: int
    candidate_id: int
    post_key: int
    scan_id: int
    project: str
    platform: str
    status: str
    """This is the status as first recorded."""
    relevant: bool
    """This is Scout's judgment, not the operator's."""
    posture: str | None
    drafted: bool
    erased: bool
    evaluated_at: datetime
    declined: bool = False
    """Whether an operator has declined its draft, which is final."""

    def judgment(self, relevant: bool) -> str:
        """The `relevance_judgment` of an operator who finds the post relevant, or not."""
        if relevant == self.relevant:
            return "correct"
        return "false_negative" if relevant else "false_positive"

    def problems(self, grade: Mapping[str, Any]) -> list[str]:
        """List the reasons why the grade cannot be given to this evaluation, if there are any."""
        if found := list(contract_problems(grade, self.posture)):
            return found
        if self.status == "failed":
            found.append("the post could not be judged, so there is nothing to grade; scan again")
        elif grade["relevance_judgment"] not in ("correct", self.judgment(not self.relevant)):
            found.append(
                f"relevance_judgment: the evaluation is {self.status}, so a mistake there is a "
                + self.judgment(not self.relevant)
            )
        if grade.get("edited_text") is not None and not self.drafted:
            found.append("edited_text: the evaluation has no draft to correct")
        return found


@frozen(kw_only=True)
class Graded:
    """A stored grade, with its evaluation and its revision."""

    row: Row
    subject: Subject | None
    """This is None if the evaluation is missing."""
    revision: int = 0
    """Revisions count from 1. Only a row that bypassed the writer has 0."""
    revision_id: int | None = None
    divergent_fields: tuple[str, ...] = ()
    """The columns in which the row differs from that revision."""
    excluded_because: str | None = None
    """This is the reason that the operator gave for excluding the grade, if it is excluded."""

    @property
    def id(self) -> int:
        return int(self.row["id"])

    @property
    def about(self) -> Subject:
        """The evaluation, which every eligible grade has."""
        if self.subject is None:
            raise LookupError(f"grade {self.id} has no evaluation")
        return self.subject

    @cached_property
    def grade(self) -> dict[str, Any]:
        """The contract's fields."""
        grade = {name: self.row[name] for name in FIELDS}
        with suppress(TypeError, ValueError, RecursionError):  # The contract refuses what is left.
            grade["dimensions"] = json.loads(grade["dimensions"])
        return grade

    @property
    def relevant(self) -> bool:
        """Whether the operator found the post relevant."""
        return self.about.relevant is (self.row["relevance_judgment"] == "correct")

    @property
    def draft_accepted(self) -> bool | None:
        """Whether the draft was accepted. It is None if no draft passed the gates or was graded."""
        action = None if self.accepts_declined_draft else self.row["action_judgment"]
        return action == "accept" if action and Status(self.about.status).passed_gates else None

    @property
    def accepts_declined_draft(self) -> bool:
        """Release 0.1.0 stored this for an operator who agreed with a decline."""
        is_declined = self.subject is not None and self.subject.declined
        return is_declined and self.row["action_judgment"] == "accept"

    @property
    def correction(self) -> str | None:
        """The draft as the operator rewrote it, unless that has been erased."""
        return None if self.row["edited_text"] == ERASED else self.row["edited_text"]

    @property
    def needs_regrade(self) -> bool:
        """Whether it was flagged as corrupt or undone. Either way the post counts as ungraded."""
        return bool(self.row["needs_regrade"])

    @property
    def order(self) -> tuple[int, int]:
        return order_of(self.row)

    @cached_property
    def fault(self) -> str | None:
        """Why the writer would refuse this row, whatever its version, as an exclusion reason."""
        row, subject = self.row, self.subject
        if subject is None:
            return "missing_evaluation_linkage"
        if (row["post_id"], row["scan_id"]) != (subject.post_key, subject.scan_id):
            return "mismatched_evaluation_identity"
        well_formed = (
            row["source"] in SOURCES
            and row["schema_version"] in range(1, SCHEMA_VERSION + 1)
            and _is_stamp(row["graded_at"])
        )
        return (
            None if well_formed and not subject.problems(self.grade) else "shared_contract_invalid"
        )

    @cached_property
    def exclusion(self) -> str | None:
        """The first reason why no prompt, learner or export may use this grade, if there is one."""
        reasons = {
            "schema_version": self.row["schema_version"] != SCHEMA_VERSION,
            "needs_regrade": self.needs_regrade,
            self.fault: self.fault,
            "declined_draft_accepted": self.accepts_declined_draft,
            "manual_exclude": self.excluded_because is not None,
            "missing_revision": not self.revision,
            "divergent_revision": self.divergent_fields,
            "post_erased": self.subject and self.subject.erased,
        }
        return next((reason for reason, holds in reasons.items() if holds), None)

    def as_json(self) -> dict[str, Any]:
        """The form that `grade list --json` prints."""
        subject = self.subject
        return {
            "grade_id": self.id,
            "evaluation_id": self.row["evaluation_id"],
            "project": subject and subject.project,
            "relevant": subject and self.relevant,
            **self.grade,
            **{
                name: self.row[name] for name in ("schema_version", "source", "graded_at", "grader")
            },
            "needs_regrade": self.needs_regrade,
            "drawn": bool(self.row["drawn"]),
            "revision": self.revision,
            "grade_revision_id": self.revision_id,
            "exclusion": self.exclusion,
            "excluded_because": self.excluded_because,
        }


def standing(grades: Iterable[Graded]) -> dict[int, Graded]:
    """Map each candidate id to its latest grade, whichever of its evaluations was graded."""
    given = sorted((g for g in grades if g.subject and not g.needs_regrade), key=lambda g: g.order)
    return {each.about.candidate_id: each for each in given}


def eligible(grades: Iterable[Graded]) -> list[Graded]:
    """Return each candidate's latest grade, if it may be used, oldest first."""
    usable = (each for each in standing(grades).values() if not each.exclusion)
    return sorted(usable, key=lambda each: each.order)
