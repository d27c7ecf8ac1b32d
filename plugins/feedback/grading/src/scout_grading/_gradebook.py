"""Grades, as the inbox asks about them."""

from collections.abc import Sequence
from typing import Any

from attrs import evolve
from peewee import Case

from scout_core import Row, Status, Workspace
from scout_store_sql.api import sql_store
from scout_store_sql.api import tables as core

from ._queue import queue
from ._reading import read_grades_where
from ._records import standing
from ._tables import Grades


class Gradebook:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def graded_posts(self) -> Any:
        return Grades.select(Grades.post_id)

    def latest_relevance(self) -> Any:
        """What `standing` finds, in SQL."""
        graded = core.Evaluations.alias()
        agreed = Grades.relevance_judgment == "correct"
        kept = graded.status != Status.NOT_RELEVANT.value
        return (
            Grades.select(Case(None, [(agreed == kept, 1)], 0))
            .join(graded, on=graded.id == Grades.evaluation_id)
            .where(
                Grades.post_id == core.Candidates.post_key,
                Grades.needs_regrade == 0,
                graded.candidate_id == core.Candidates.id,
            )
            .order_by(Grades.sequence.desc())
            .limit(1)
        )

    def with_grades(self, rows: Sequence[Row]) -> list[Row]:
        keys = {row.evaluation.post_key for row in rows}
        grades = read_grades_where(sql_store(self._workspace).db, Grades.post_id, keys)
        last = standing(grades)
        own = {each.row["evaluation_id"]: each.row for each in grades if not each.needs_regrade}

        def graded(row: Row) -> Row:
            if not (latest := last.get(row.evaluation.candidate_id)):
                return row
            grade = own.get(row.evaluation.id, {})
            return evolve(
                row,
                graded_relevant=latest.relevant,
                draft_failed=grade.get("action_judgment") == "fail",
                correction=grade.get("edited_text"),
            )

        return [graded(row) for row in rows]

    def to_grade(self, project: str | None, limit: int) -> list[Row]:
        queued = queue(self._workspace, limit, project=project)
        return [Row(each.evaluation, drawn=each.drawn) for each in queued]
