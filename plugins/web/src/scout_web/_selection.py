"""What a page of the inbox is to hold, and the conditions that say so in SQL."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any, Literal, NamedTuple

from attrs import frozen
from peewee import SQL, Case, fn

from scout_core import Dossier, Status
from scout_grading.api import Grades
from scout_store_sql.api import name_key
from scout_store_sql.api import tables as core

from ._done import DoneMarks

type View = Literal["review", "answer", "misses", "teach", "done", "all"]

Candidates, Evaluations, Posts = core.Candidates, core.Evaluations, core.Posts


class Place(NamedTuple):
    """Where a post stands in every view: relevant ones first, then by score, then by arrival."""

    relevant: bool
    score: float
    arrival: int

    def __str__(self) -> str:
        return f"{self.relevant:d}_{self.score!r}_{self.arrival}"

    @classmethod
    def parse(cls, text: str) -> "Place":
        relevant, score, arrival = text.split("_")
        if not (0 <= float(score) <= 1 and 0 <= int(arrival) < 2**63):
            raise ValueError(text)
        return cls(relevant == "1", float(score), int(arrival))


class Listed(NamedTuple):
    evaluation_id: int
    place: Place


@frozen(kw_only=True)
class Selection:
    view: View
    dossiers: Mapping[str, Dossier]
    """Those in force. They say which projects are listed, and who is muted."""
    project: str | None = None
    platform: str | None = None
    status: Status | None = None
    since: datetime | None = None
    until: datetime | None = None
    after: Place | None = None

    @property
    def sides(self) -> list[bool]:
        """Whether it may hold relevant posts, and then whether it may hold others."""
        sides = {"review": {True}, "misses": {False}}.get(self.view, {True, False})
        if self.status:
            sides &= {self.status.relevant}
        if self.after and not self.after.relevant:
            sides -= {True}
        return sorted(sides, reverse=True)

    @property
    def marked_posts(self) -> Any:
        """In a view of what operators have marked, a query for the keys of all that they have."""
        if self.view == "answer":
            return Grades.select(Grades.post_id)
        return DoneMarks.select(DoneMarks.post_key) if self.view == "done" else None

    def conditions(self) -> Iterator[Any]:
        """All but `sides` and `after`. None can use an index of candidates: the caller picks it."""
        status, project, found_at = (
            column.concat(SQL("''"))
            for column in (Candidates.status, Candidates.project, Candidates.found_at)
        )
        yield status == self.status.value if self.status else status.is_null(False)
        yield project.in_([self.project] if self.project else list(self.dossiers))
        if self.since:
            yield found_at >= Candidates.found_at.db_value(self.since)
        if self.until:
            yield found_at < Candidates.found_at.db_value(self.until)
        if self.platform:
            yield _post_exists(Posts.platform.concat("") == self.platform)
        if self.view == "misses":
            yield status == Status.NOT_RELEVANT.value
        done = fn.EXISTS(DoneMarks.select(SQL("1")).where(DoneMarks.candidate_id == Candidates.id))
        if self.view == "done":
            yield done
        elif self.view != "all":
            yield _last_word() == 1 if self.view == "answer" else ~fn.EXISTS(_grades())
            yield ~done
            for name, dossier in self.dossiers.items():
                if keys := [name_key(author) for author in dossier.mute]:
                    muted = Posts.author_key.in_(keys) | Posts.author_name_key.in_(keys)
                    yield (project != name) | ~_post_exists(muted)


def _post_exists(condition: Any) -> Any:
    return fn.EXISTS(Posts.select(SQL("1")).where(Posts.id == Candidates.post_key, condition))


def _grades() -> Any:
    """Those that stand, of any evaluation of the outer query's post and project."""
    return (
        Grades.select(SQL("1"))
        .join(Evaluations, on=Evaluations.id == Grades.evaluation_id)
        .where(
            Grades.post_id == Candidates.post_key,
            Grades.needs_regrade == 0,
            Evaluations.candidate_id == Candidates.id,
        )
    )


def _last_word() -> Any:
    """1 if the last of those grades found the post relevant."""
    agreed = Grades.relevance_judgment == "correct"
    kept = Evaluations.status != Status.NOT_RELEVANT.value
    last = _grades().select(Case(None, [(agreed == kept, 1)], 0))
    return fn.COALESCE(last.order_by(Grades.sequence.desc()).limit(1), 0)
