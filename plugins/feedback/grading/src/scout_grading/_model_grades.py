"""Grades that a model gave, such as an agent over MCP.

They have a table of their own, so that nothing which reads a person's grades can count one: not
the learner, the figures, the queue, the audit or a position's demotion.
"""

from collections.abc import Collection, Iterator
from typing import Any

from peewee import BigIntegerField, BooleanField, TextField

from scout_core import Evaluation, ScoutError, Section, Workspace, printable
from scout_store_sql.api import Id, Instant, Schema, Table, sql_store

from ._reading import read_subjects
from ._submissions import InvalidGrades, Submission, resolve

_MAX_NOTE_CHARACTERS = 2_000


class ModelGrades(Table):
    """Rows are only appended, until their post is erased or pruned."""

    id = Id()
    evaluation_id = BigIntegerField(index=True)
    candidate_id = BigIntegerField(index=True)
    relevant = BooleanField()
    note = TextField()
    """The model's reason, which may quote the post."""
    model = TextField()
    graded_at = Instant()

    holds_post_text = True


def schema(_: Workspace) -> Schema:
    return Schema([ModelGrades])


def save_model_grade(
    workspace: Workspace, evaluation_id: int, relevant: bool, *, model: str, note: str = ""
) -> None:
    """Record a model's opinion of a post's relevance. It changes nothing else."""
    if len(note) > _MAX_NOTE_CHARACTERS:
        raise ScoutError(f"a note may have {_MAX_NOTE_CHARACTERS:,} characters")
    db, submission = sql_store(workspace).db, Submission(evaluation_id, relevant=relevant)
    with db.transaction():
        candidate_id = workspace.evaluation(evaluation_id).candidate_id
        _, problems = resolve(submission, read_subjects(db, [evaluation_id]).get(evaluation_id))
        if problems:
            raise InvalidGrades([(submission, problem) for problem in problems])
        about = {"evaluation_id": evaluation_id, "candidate_id": candidate_id}
        said = {"relevant": relevant, "note": note, "model": model, "graded_at": workspace.now()}
        db.execute(ModelGrades.insert(**about, **said))


def erase(workspace: Workspace, evaluation_ids: Collection[int]) -> None:
    db = sql_store(workspace).db
    db.execute_in(ModelGrades.delete(), ModelGrades.evaluation_id, evaluation_ids)


def latest(workspace: Workspace, candidate_ids: Collection[int] | None = None) -> dict[int, Any]:
    """The last grade that a model gave to each candidate, or to each of these."""
    db, query = sql_store(workspace).db, ModelGrades.select()
    if candidate_ids is None:
        rows = db.rows(query)
    else:
        rows = db.rows_in(query, ModelGrades.candidate_id, candidate_ids)
    return {row.candidate_id: row for row in sorted(rows, key=lambda row: row.id)}


def verdict(grade: Any) -> str:
    return "relevant" if grade.relevant else "not relevant"


def listing(workspace: Workspace, project: str | None) -> list[str]:
    """A line for each post's last grade by a model, newest first."""
    grades = sorted(latest(workspace).values(), key=lambda grade: -grade.id)
    subjects = read_subjects(sql_store(workspace).db, [each.evaluation_id for each in grades])
    return [
        f"#{grade.evaluation_id} {subject.project}  {verdict(grade)}, "
        + " ".join(printable(f"says the model {grade.model}. {grade.note}").split())[:200]
        for grade in grades
        if (subject := subjects.get(grade.evaluation_id)) and project in (None, subject.project)
    ]


def sections(workspace: Workspace, evaluation: Evaluation) -> Iterator[Section]:
    for grade in latest(workspace, [evaluation.candidate_id]).values():
        lines = [
            ("grade", verdict(grade)),
            ("note", grade.note),
            ("by", f"the model {grade.model}, on {grade.graded_at:%Y-%m-%d %H:%M} UTC"),
            ("used for", "nothing; only a person's grades teach Scout or count as evidence"),
        ]
        yield Section("A model's grade", lines)
