"""Grades, as the inbox asks about them."""

from collections.abc import Sequence
from typing import Any

from attrs import evolve
from peewee import SQL, NodeList, Tuple

from scout_core import Row, Status, Workspace
from scout_store_sql.api import sql_store
from scout_store_sql.api import tables as core

from ._queue import queue
from ._records import order_of
from ._tables import Grades

# A page asks this many times, and peewee takes longer to write a subquery than to run it.
_LATEST_RELEVANCE = NodeList(
    [
        SQL(
            "SELECT CASE WHEN (relevance_judgment = 'correct') = (graded.status != 'not_relevant') "
            "THEN 1 ELSE 0 END FROM grades "
            "JOIN evaluations AS graded ON graded.id = grades.evaluation_id "
            "WHERE needs_regrade = 0 AND (grades.post_id, graded.candidate_id) ="
        ),
        Tuple(core.Candidates.post_key, core.Candidates.id),
        SQL("ORDER BY grades.sequence DESC LIMIT 1"),
    ],
    parens=True,
)

_IN_FORCE = (
    Grades.select(
        Grades.id, Grades.sequence, Grades.evaluation_id, Grades.relevance_judgment,
        Grades.action_judgment, Grades.edited_text, core.Evaluations.candidate_id,
        core.Evaluations.status,
    )
    .join(core.Evaluations, on=core.Evaluations.id == Grades.evaluation_id)
    .where(Grades.needs_regrade == 0)
)  # fmt: skip


class Gradebook:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def graded_posts(self) -> Any:
        return Grades.select(Grades.post_id)

    def latest_relevance(self) -> Any:
        """What `standing` finds, in SQL."""
        return _LATEST_RELEVANCE

    def with_grades(self, rows: Sequence[Row]) -> list[Row]:
        keys = {row.evaluation.post_key for row in rows}
        found = sql_store(self._workspace).db.rows_in(_IN_FORCE, Grades.post_id, keys)
        grades = sorted((each._asdict() for each in found), key=order_of)
        last = {each["candidate_id"]: each for each in grades}
        own = {each["evaluation_id"]: each for each in grades}

        def graded(row: Row) -> Row:
            if not (latest := last.get(row.evaluation.candidate_id)):
                return row
            grade = own.get(row.evaluation.id, {})
            agreed = latest["relevance_judgment"] == "correct"
            return evolve(
                row,
                graded_relevant=Status(latest["status"]).relevant is agreed,
                draft_failed=grade.get("action_judgment") == "fail",
                correction=grade.get("edited_text"),
            )

        return [graded(row) for row in rows]

    def to_grade(self, project: str | None, limit: int) -> list[Row]:
        queued = queue(self._workspace, limit, project=project)
        return [Row(each.evaluation, drawn=each.drawn) for each in queued]
