"""What is handed to the writer, and the ways in which it can be refused."""

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import frozen

from scout_core import Post, ScoutError

from ._contract import FIELDS, MAX_TEXT_CHARACTERS, TEXT_FIELDS
from ._records import Graded, Subject


@frozen
class Submission:
    """A grade for one evaluation: the contract's fields, or just whether the post is relevant."""

    evaluation_id: int
    grade: Mapping[str, Any] | None = None
    relevant: bool | None = None
    """With a `grade` too, it supplies the `relevance_judgment`, or has to agree with it."""
    expected_revision: int | None = None
    """The revision that the grader saw, 0 for none. Unless it is the last, nothing is saved."""
    drawn: bool = False
    """Whether the queue drew the post at random."""


class InvalidGrades(ScoutError):
    """Nothing was saved."""

    def __init__(self, problems: Sequence[tuple[Submission, str]]) -> None:
        super().__init__("\n".join(f"evaluation {s.evaluation_id}: {why}" for s, why in problems))
        self.problems = problems


class GradeConflict(ScoutError):
    """Someone else graded first. To follow their grade, submit again with its revision."""

    def __init__(self, current: Graded) -> None:
        super().__init__(
            f"evaluation {current.row['evaluation_id']} was graded meanwhile (revision "
            f"{current.revision}, by {current.row['grader'] or 'someone'}), so this was not saved"
        )
        self.current = current


def resolve(submission: Submission, subject: Subject | None) -> tuple[dict[str, Any], list[str]]:
    """All the fields of the grade that is meant, and what is wrong with it."""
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
    for name in filter(grade.get, TEXT_FIELDS):
        if len(grade[name]) > MAX_TEXT_CHARACTERS:
            return grade, [f"{name}: longer than {MAX_TEXT_CHARACTERS:,} characters"]
        grade[name] = Post(text=grade[name]).text  # Without what a database cannot hold.
    return grade, []


def repeats(grade: Mapping[str, Any], earlier: Graded) -> bool:
    """Whether a grade adds nothing. Relevance alone never wipes out a full grade that agrees."""
    if grade["action_judgment"] is None:
        return bool(grade["relevance_judgment"] == earlier.grade["relevance_judgment"])
    return grade == earlier.grade
