"""Defines the one way to read evaluations, and a basic reader that works on any store."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Protocol

from ._errors import ConfigError
from ._records.dossier import Dossier
from ._records.evaluations import Evaluation
from ._records.rows import Row, Search
from ._store import Query

if TYPE_CHECKING:
    from ._workspace import Workspace


class Reader(Protocol):
    """Every command, page and message reads through this, so that they cannot disagree."""

    def find(self, search: Search, limit: int | None = None) -> Iterator[Row]:
        """Yield rows, best first. No lock is held, so the caller may write between rows."""

    def count(self, search: Search) -> int: ...

    def rows(self, evaluations: Sequence[Evaluation]) -> list[Row]:
        """Return a row for each evaluation, whether or not it is the latest of its post."""


class PlainReader:
    """Serves where no plugin offers a reader. No post is then graded or done."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def find(self, search: Search, limit: int | None = None) -> Iterator[Row]:
        if search.text or search.view not in ("relevant", "open", "reply", "all"):
            wanted = "a search" if search.text else f"the view {search.view!r}"
            raise ConfigError(f"{wanted} needs an SQL store, and the plugin scout-inbox.")
        query = Query(
            project=search.project,
            statuses=search.statuses,
            relevant_only=search.view != "all",
            since=search.since,
            until=search.until,
        )
        dossiers = self._dossiers()
        rows = (self._row(each, dossiers) for each in self._workspace.store.latest(query))
        selected = (row for row in rows if _is_selected(row, search))
        return islice(Row.needing_a_reply(selected) if search.view == "reply" else selected, limit)

    def count(self, search: Search) -> int:
        return sum(1 for _ in self.find(search))

    def rows(self, evaluations: Sequence[Evaluation]) -> list[Row]:
        dossiers = self._dossiers()
        return [self._row(each, dossiers) for each in evaluations]

    def _dossiers(self) -> Mapping[str, Dossier]:
        try:
            return self._workspace.dossiers()
        except ConfigError:  # A dossier that is being edited must not hide what is stored.
            return {}

    def _row(self, evaluation: Evaluation, dossiers: Mapping[str, Dossier]) -> Row:
        dossier, post = dossiers.get(evaluation.project, evaluation.dossier), evaluation.post
        declared = self._workspace.platform(post.platform)
        return Row(evaluation, muted=dossier.mutes(post), declared=declared)


def _is_selected(row: Row, search: Search) -> bool:
    return (
        (search.view != "open" or row.is_open)
        and (search.ids is None or row.evaluation.id in search.ids)
        and search.platform in (None, row.evaluation.post.platform)
        and all(row.evaluation.labels.get(name) in some for name, some in search.labels.items())
    )
