"""What is handed to the writer, and the ways in which it can be refused."""

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import frozen

from scout_core import Post, ScoutError

from ._contract import FIELDS, MAX_TEXT_CHARACTERS, TEXT_FIELDS
from ._records import Graded, Subject

DECLINED: Mapping[str, Any] = {
    "action_judgment": "fail",
    "dimensions": ["usefulness"],
    "failure_note": "Declined at review, with no cause given.",
}
"""The grade of a draft that an operator declined without saying why."""


@frozen
class Submission:
    """A grade for one evaluation: the contract's fields, or just whether the post is relevant."""

    evaluation_id: int
    grade: Mapping[str, Any] | None = None
    relevant: bool | None = None
    """If `grade` is given too, this supplies its `relevance_judgment` or must agree with it."""
    expected_revision: int | None = None
    """The grader saw this revision, or 0 if none. If there is a later one, nothing is saved."""
    drawn: bool = False
    """Whether the queue drew the post at random."""


class InvalidGrades(ScoutError):
    """Some grades were invalid, so none was saved."""

    def __init__(self, problems: Sequence[tuple[Submission, str]]) -> None:
        super().__init__("\n".join(f"evaluation {s.evaluation_id}: {why}" for s, why in problems))
        self.problems = problems


class GradeConflict(ScoutError):
    """Someone else graded first. To replace their grade, submit again with its revision."""

    def __init__(self, current: Graded) -> None:
        super().__init__(
            f"evaluation {current.row['evaluation_id']} was graded meanwhile (revision "
            f"{current.revision}, by {current.row['grader'] or 'someone'}), so this was not saved"
        )
        self.current = current


def resolve(submission: Submission, subject: Subject | None) -> tuple[dict[str, Any], list[str]]:
    """Return the full grade that a submission means, and the problems with it."""
    if subject is None:
        return {}, ["there is no such evaluation; `scout list --all` shows the ids"]
    if subject.erased:
        return {}, ["its post was erased"]
    grade: dict[str, Any] = dict.fromkeys(FIELDS) | dict(submission.grade or {})
    if submission.relevant is not None:
        meant = subject.judgment(submission.relevant)
        if grade["relevance_judgment"] not in (None, meant):
            return grade, [f"relevant makes it {meant}, and relevance_judgment says otherwise"]
        grade["relevance_judgment"] = meant
    if problems := subject.problems(grade):
        return grade, problems
    if subject.declined and grade["action_judgment"] == "accept":
        return grade, ["its draft was declined, so it cannot be accepted; to agree, fail it"]
    for name in filter(grade.get, TEXT_FIELDS):
        if len(grade[name]) > MAX_TEXT_CHARACTERS:
            return grade, [f"{name}: longer than {MAX_TEXT_CHARACTERS:,} characters"]
        # This replaces the characters that a database cannot hold.
        grade[name] = Post(text=grade[name]).text
    return grade, []


def repeats(grade: Mapping[str, Any], earlier: Graded) -> bool:
    """Whether a grade adds nothing. A bare relevance grade never replaces a full one that
    agrees."""
    if grade["action_judgment"] is None:
        return bool(grade["relevance_judgment"] == earlier.grade["relevance_judgment"])
    return grade == earlier.grade
