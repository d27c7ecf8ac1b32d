"""Defines what the inbox needs to know of grades, whose tables belong to another plugin."""

from collections.abc import Sequence
from typing import Any, Protocol

from peewee import SQL

from scout_core import Row
from scout_store_sql.api import tables as core


class Gradebook(Protocol):
    def graded_posts(self) -> Any:
        """Return a peewee query for the keys of the posts that have any grade."""

    def latest_relevance(self) -> Any:
        """Return a peewee expression for the latest grade of a row of `Candidates`.

        It is 1 if that grade found the post relevant, 0 if it did not, and NULL if there is none.
        """

    def with_grades(self, rows: Sequence[Row]) -> list[Row]:
        """Return the rows with `graded_relevant`, `draft_failed` and `correction` filled in."""

    def to_grade(self, project: str | None, limit: int) -> list[Row]:
        """Return the posts whose grades would teach the most, with `drawn` filled in."""


class NoGrades:
    def graded_posts(self) -> Any:
        return core.Posts.select(core.Posts.id).limit(0)

    def latest_relevance(self) -> Any:
        return SQL("CAST(NULL AS INTEGER)")

    def with_grades(self, rows: Sequence[Row]) -> list[Row]:
        return list(rows)

    def to_grade(self, project: str | None, limit: int) -> list[Row]:
        return []
