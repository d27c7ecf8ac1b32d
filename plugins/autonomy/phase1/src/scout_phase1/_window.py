"""Which evaluations an audit counts, read a page at a time."""

from collections.abc import Collection, Iterator
from datetime import datetime
from typing import Any

from attrs import frozen
from peewee import fn

from scout_core import Purpose, Status
from scout_store_sql.api import Database
from scout_store_sql.api import tables as core

_PAGE = 500
_PRODUCTION = [each.value for each in Purpose if each.is_production]


def _evaluations_of(projects: Collection[str]) -> Any:
    """It is the candidate that has a project's present name."""
    table, candidates = core.Evaluations, core.Candidates
    query = table.select(table.id).join_from(
        table, candidates, on=candidates.id == table.candidate_id
    )
    return query.where(candidates.project.in_(list(projects)))


def live_evaluations(projects: Collection[str]) -> Any:
    """A query for the ids of what production scans made of texts from live sources."""
    table = core.Evaluations
    return (
        _evaluations_of(projects)
        .join_from(table, core.PostRevisions, on=core.PostRevisions.id == table.revision_id)
        .join_from(table, core.Scans, on=core.Scans.id == table.scan_id)
        .where(core.PostRevisions.live, core.Scans.purpose.in_(_PRODUCTION))
    )


@frozen
class Window:
    """Some projects' evaluations from `start` up to, but not including, `end`."""

    db: Database
    projects: Collection[str]
    start: datetime
    end: datetime

    @property
    def _within(self) -> Any:
        at = core.Evaluations.evaluated_at
        return (at >= self.start) & (at < self.end)

    @property
    def live(self) -> Any:
        return live_evaluations(self.projects).where(self._within)

    def pages(self) -> Iterator[list[Any]]:
        """Rows of `id`, `status` as it was recorded, and `draft_sha256`, by id."""
        table = core.Evaluations
        ends = table.select(fn.MIN(table.id), fn.MAX(table.id)).where(self._within)
        first, last = next(self.db.stream(ends))
        query = self.live.select(table.id, table.status, table.draft_sha256).order_by(table.id)
        # It reads ranges of ids, since a planner may answer each LIMIT by sorting the whole window.
        for low in range(first, last + 1, _PAGE) if first else ():
            yield self.db.rows(query.where(table.id.between(low, low + _PAGE - 1)))

    def last_drafts_after(self) -> list[int]:
        """Each project's last draft since the window ended, live or not."""
        table = core.Evaluations
        drafted = table.status.in_([each.value for each in Status if each.passed_gates])
        query = _evaluations_of(self.projects).select(fn.MAX(table.id))
        query = query.where(drafted, table.evaluated_at >= self.end).group_by(
            core.Candidates.project
        )
        return sorted(self.db.column(query))

    def days(self) -> int:
        """On how many days, in UTC, a live post was judged."""
        day = fn.SUBSTR(core.Evaluations.evaluated_at, 1, 10).coerce(False)
        return len(self.db.column(self.live.select(day).distinct()))

    def total(self) -> int:
        """How many evaluations there are, live or not."""
        return self.db.count(_evaluations_of(self.projects).where(self._within))

    def first_live(self) -> datetime | None:
        """When any of the projects first met a live post, in the window or not."""
        at = core.Evaluations.evaluated_at
        row = self.db.first(live_evaluations(self.projects).select(at).order_by(at))
        return row.evaluated_at if row else None

    def first_scanned(self) -> dict[str, datetime]:
        """When each project that has ever been scanned for first was, under any of its names."""
        table = core.DossierRevisions
        query = table.select(table.project, table.stored_at).order_by(table.id.desc())
        first = dict(self.db.rows(query))
        now, then = core.Candidates.project, core.Evaluations.project
        renamed = (
            _evaluations_of(self.projects).select(now, then.alias("former")).where(now != then)
        )
        for name, former in self.db.rows(renamed.distinct()):
            first[name] = min(first.get(name, first[former]), first[former])
        return first

    def surfacings(self, since: datetime) -> Iterator[tuple[str, datetime, bool]]:
        """Each first surfacing since then, for any project and by author: the author's hash, the
        time, and whether it is this window's."""
        table = core.Candidates
        query = (
            table.select(table.surfaced_author, table.surfaced_at, table.project)
            .where(table.surfaced_author.is_null(False))
            .where(table.surfaced_at > since, table.surfaced_at < self.end)
            .order_by(table.surfaced_author, table.surfaced_at, table.id)
        )
        for author, text, project in self.db.stream(query):
            at = datetime.fromisoformat(text)
            yield author, at, at >= self.start and project in self.projects
