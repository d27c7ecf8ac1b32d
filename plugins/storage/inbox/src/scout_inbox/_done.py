"""Stores done marks. A mark belongs to a post and a project, so it outlasts any evaluation."""

from collections.abc import Collection, Sequence
from datetime import datetime

from peewee import BigIntegerField, TextField

from scout_core import Evaluation, Section, Workspace
from scout_store_sql.api import Database, Id, Instant, Schema, Table, sql_store
from scout_store_sql.api import tables as core


class DoneMarks(Table):
    id = Id()
    candidate_id = BigIntegerField(unique=True)
    post_key = BigIntegerField(index=True)
    operator = TextField()
    marked_at = Instant()


def schema(_: Workspace) -> Schema:
    return Schema([DoneMarks], on_create=_index_the_filters)


def _index_the_filters(db: Database) -> None:
    """Add indexes, so that a rare project, status, day or platform is found quickly."""
    table, posts = core.Candidates, core.Posts
    best_first = (table.score.desc(), table.id)
    for column in (table.project, table.status):
        name = f"inbox_by_{column.name}"
        db.execute(table.index(column, *best_first, name=name, where=table.relevant))
    db.execute(table.index(table.relevant, table.found_at, table.status, name="inbox_by_day"))
    db.execute(posts.index(posts.platform, name="inbox_by_platform"))


def mark(
    db: Database, evaluations: Sequence[Evaluation], operator: str, now: datetime, *, done: bool
) -> None:
    with db.transaction():
        for each in evaluations:
            about = {"candidate_id": each.candidate_id, "post_key": each.post_key}
            add = DoneMarks.insert(**about, operator=operator, marked_at=now).on_conflict_ignore()
            remove = DoneMarks.delete().where(DoneMarks.candidate_id == each.candidate_id)
            db.execute(add if done else remove)


def done_among(db: Database, evaluations: Sequence[Evaluation]) -> set[int]:
    """Return the candidate ids of the evaluations that are done."""
    column, ids = DoneMarks.candidate_id, [each.candidate_id for each in evaluations]
    return {row[0] for row in db.rows_in(DoneMarks.select(column), column, ids)}


def forget(workspace: Workspace, post_keys: Collection[int]) -> None:
    sql_store(workspace).db.execute_in(DoneMarks.delete(), DoneMarks.post_key, post_keys)


def sections(workspace: Workspace, evaluation: Evaluation) -> list[Section]:
    query = DoneMarks.select().where(DoneMarks.candidate_id == evaluation.candidate_id)
    return [
        Section("Done", [("marked", f"{mark.marked_at:%Y-%m-%d %H:%M} UTC, by {mark.operator}")])
        for mark in sql_store(workspace).db.rows(query)
    ]
