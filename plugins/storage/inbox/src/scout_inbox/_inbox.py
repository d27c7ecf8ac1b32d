"""Implements the core's `Reader` for an SQL store, and adds paging and done marks."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from itertools import batched, chain, islice
from typing import cast

from attrs import evolve, frozen

from scout_core import ConfigError, Dossier, Evaluation, Row, Search, Workspace, kinds
from scout_store_sql.api import sql_store

from . import GRADEBOOK, _done, _listing, _matching, _volume
from ._folder_state import state_of
from ._gradebook import Gradebook, NoGrades
from ._index import SearchIndex
from ._selection import Place, Selection

_FIRST_READ = 64  # Most callers stop after the best few.
_LATER_READS = 500
_QUEUE_LENGTH = 500
_SECONDS_FOR_THE_INDEX = 3


@frozen
class Page:
    rows: list[Row]
    next: str | None = None
    """Pass this as `after` to get the next page."""
    complete: bool = True
    """This is false if the search index has yet to reach the newest posts."""


class Inbox:
    """Any thread may use an inbox."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._store = sql_store(workspace)
        self._db = self._store.db
        gradebooks = (
            workspace.get(GRADEBOOK, each) for each in workspace.registry.names(GRADEBOOK)
        )
        self._grades: Gradebook = next(gradebooks, NoGrades())
        self._parsed: tuple[object, Mapping[str, Dossier] | None] = (None, None)

    def find(self, search: Search, limit: int | None = None) -> Iterator[Row]:
        if search.view == "teach":
            return iter(self._to_grade(search, limit))
        ids = self._ids(self._selection(search), limit)
        reads = chain([ids[:_FIRST_READ]], batched(ids[_FIRST_READ:], _LATER_READS))
        return (row for some in reads for row in self._read(some))

    def count(self, search: Search, limit: int | None = None) -> int:
        """Given a limit, it stops counting there."""
        if search.view == "teach":
            return len(self._to_grade(search, limit))
        selection = self._selection(search)
        if search.text:
            return len(self._ids(selection, limit))
        with self._db.snapshot():
            return _listing.counted(self._db, selection, limit)

    def rows(self, evaluations: Sequence[Evaluation]) -> list[Row]:
        if not evaluations:
            return []
        dossiers = self._dossiers()
        with self._db.snapshot():
            done = _done.done_among(self._db, evaluations)
            rows = [
                Row(
                    each,
                    done=each.candidate_id in done,
                    muted=dossiers.get(each.project, each.dossier).mutes(each.post),
                    declared=self._workspace.platform(each.post.platform),
                )
                for each in evaluations
            ]
            return self._grades.with_grades(rows)

    def page(self, search: Search, limit: int, after: str = "") -> Page:
        """Return one page. This suits a server, since the first search builds an index."""
        if search.view == "teach":
            return Page(self._to_grade(search, limit))
        db, selection = self._db, self._selection(search, after)
        complete = not search.text or self._index.catch_up(_SECONDS_FOR_THE_INDEX)
        with db.snapshot():
            if search.text:
                named = _matching.by_id(db, evolve(selection, after=None))
                matches = _matching.by_index(db, selection, self._index)
                found = list(
                    islice((m for m in matches if m.evaluation_id not in named), limit + 1)
                )
            else:
                named, found = [], _listing.listed(db, selection, limit + 1)
            ids = ([] if after else named) + [each.evaluation_id for each in found[:limit]]
            next_page = str(found[limit - 1].place) if len(found) > limit else None
            return Page(self._read(ids), next_page, complete)

    def keep_indexed(self, stop: threading.Event) -> None:
        """Index posts as they arrive until `stop` is set, so that a search seldom has to wait."""
        self._index.follow(stop)

    def platforms(self) -> Iterator[str]:
        """Yield the platforms of the stored posts, in alphabetical order."""
        return _listing.platforms(self._db)

    def volume(self, project: str, label: str, since: datetime, until: datetime) -> _volume.Volume:
        """Count a project's relevant posts by platform and by a label's value, as of when they were
        written. Those that are done count. Those muted, or graded not relevant, do not."""
        selection = self._selection(Search(project=project))
        return _volume.volume(self._db, selection, label, since, until)

    def mark_done(
        self, evaluations: Sequence[Evaluation], operator: str | None, *, done: bool = True
    ) -> None:
        """A mark belongs to the post and project, and so outlasts any evaluation of them."""
        _done.mark(self._db, evaluations, operator or "someone", self._workspace.now(), done=done)
        self._workspace.hooks.scout_refresh(workspace=self._workspace)

    @cached_property
    def _index(self) -> SearchIndex:
        return SearchIndex(self._db)

    def _ids(self, selection: Selection, limit: int | None) -> list[int]:
        db = self._db
        with db.snapshot():
            if not selection.search.text:
                return [each.evaluation_id for each in _listing.listed(db, selection, limit)]
            named = _matching.by_id(db, selection)
            matches = (id for id in _matching.by_reading(db, selection) if id not in named)
            return list(islice(chain(named, matches), limit))

    def _read(self, ids: Sequence[int]) -> list[Row]:
        return self.rows([each for each in self._store.evaluations(ids) if not each.erased])

    def _to_grade(self, search: Search, limit: int | None) -> list[Row]:
        limit = _QUEUE_LENGTH if limit is None else limit
        if search == Search(view="teach", project=search.project):
            queue = self._grades.to_grade(search.project, limit)
        else:
            # What is left of a random draw after filtering is no sample of the project's posts.
            wanted = set(self._ids(self._selection(evolve(search, view="all")), None))
            whole = self._grades.to_grade(search.project, max(limit, _QUEUE_LENGTH))
            queue = [Row(row.evaluation) for row in whole if row.evaluation.id in wanted][:limit]
        rows = self.rows([row.evaluation for row in queue])
        return [evolve(row, drawn=queued.drawn) for row, queued in zip(rows, queue, strict=True)]

    def _selection(self, search: Search, after: str = "") -> Selection:
        try:
            place = Place.parse(after) if after else None
        except ValueError:
            raise ConfigError("after: give the `next` of the page before") from None
        return Selection(search, self._dossiers(), self._grades, place)

    def _dossiers(self) -> Mapping[str, Dossier]:
        """Return the dossiers in the files or, while one is broken, those of the last scan."""
        state = state_of(self._workspace.root / "dossiers")
        parsed_state, dossiers = self._parsed
        if state != parsed_state:
            dossiers = None
            with suppress(ConfigError):
                dossiers = self._workspace.dossiers()
            self._parsed = state, dossiers
        return self._store.dossiers() if dossiers is None else dossiers


def inbox(workspace: Workspace) -> Inbox:
    """Return the workspace's inbox. Raises `ConfigError` unless the store is an SQL store."""
    return cast(Inbox, workspace.get(kinds.READER, "inbox"))
