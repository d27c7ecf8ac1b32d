"""Searches full text, with an index that lives only in this process's memory.

It is thus the same for every store, costs a scan nothing, and leaves no word of an erased post on
disk. A row's id is its rank, so matches come out best first, and a common word costs no more than
a rare one. The filters are indexed too, as tags.
"""

import sqlite3
import threading
import time
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from peewee import fn

from scout_core import Purpose, Status, StoreError, log, sha256
from scout_store_sql.api import Database
from scout_store_sql.api import tables as core

from ._selection import Listed, Place, Selection
from ._words import ANY_POST, CREATE_TABLE, about, expression, words

_BATCH = 2000
_SECONDS_BETWEEN_ROUNDS = 30
_SCORES = 1000
"""Scores are told apart to three places."""
_ARRIVALS = 2**32


class SearchIndex:
    """Indexes each post's latest evaluation by words, author and links. It is thread-safe."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._index = sqlite3.connect(":memory:", check_same_thread=False)
        self._using = threading.Lock()
        self._filling = threading.Lock()
        self._start(rescored=None)

    def _start(self, rescored: int | None) -> None:
        with self._using:
            self._index.executescript(CREATE_TABLE)
            self._rescored = rescored
            self._evaluation_ids = array("q")
            self._days: frozenset[str] = frozenset()

    def matches(self, selection: Selection, among: Iterable[int] | None = None) -> Iterator[Listed]:
        """Yield matches, best first. Some may since have been erased, judged again or graded.

        If `among` is given, only the evaluations with those ids are wanted.
        """
        relevance_values, tags = selection.relevance_values, self._tags(selection)
        if not relevance_values:
            return
        wanted = " AND ".join([expression(selection.search.text), *tags])
        first = _rank(Place(relevance_values[0], 1, 0))
        first = max(first, _rank(selection.after) + 1) if selection.after else first
        last = _rank(Place(relevance_values[-1], 0, _ARRIVALS - 1))
        statement = "SELECT rowid FROM posts(?) WHERE rowid BETWEEN ? AND ?"
        if among is not None:
            arrivals = (str(bisect_left(self._evaluation_ids, id)) for id in among)
            statement += f" AND rowid % {_ARRIVALS} IN ({', '.join(arrivals)})"
        statement += " ORDER BY rowid LIMIT ?"
        stride = 200
        while True:
            with self._using:
                ranks = self._index.execute(statement, [wanted, first, last, stride]).fetchall()
                ids = self._evaluation_ids
            yield from (Listed(ids[rank % _ARRIVALS], _place(rank)) for (rank,) in ranks)
            if len(ranks) < stride:
                return
            first, stride = ranks[-1][0] + 1, stride * 4

    def _tags(self, selection: Selection) -> list[str]:
        def day(moment: datetime | None) -> str:
            return moment.astimezone(UTC).date().isoformat() if moment else ""

        search = selection.search
        groups = [[name] for name in (search.project, search.platform) if name]
        if search.statuses:
            groups.append([_as_judged(status) for status in search.statuses])
        since, until = day(search.since), day(search.until) or "9"
        if (days := {each for each in self._days if since <= each <= until}) != self._days:
            groups.append([*days] or ["no day"])
        return [f"tags: ({' OR '.join(map(_tag, group))})" for group in groups]

    def catch_up(self, seconds: float) -> bool:
        """Index new evaluations for about that long at most, and say whether all are now in."""
        deadline = time.monotonic() + seconds
        while self._filling.acquire(timeout=max(0, deadline - time.monotonic())):
            try:
                if self._add_batch() < _BATCH:
                    return True
            finally:
                self._filling.release()
            if time.monotonic() > deadline:
                break
        return False

    def follow(self, stop: threading.Event) -> None:
        """Keep up with the store, so that a search seldom has to wait."""
        while not stop.is_set():
            try:
                if not self.catch_up(seconds=1):
                    continue
            except StoreError as error:
                log.warning("the search index could not read new posts: %s", error)
            stop.wait(_SECONDS_BETWEEN_ROUNDS)
        self._db.close()

    def _add_batch(self) -> int:
        scans = core.Scans
        finished = scans.select(fn.MAX(scans.id)).where(scans.finished_at.is_null(False))
        rescoring = [each.value for each in Purpose if each.refreshes_scores]
        [rescored] = self._db.column(finished.where(scans.purpose.in_(rescoring)))
        if rescored != self._rescored:  # It changed scores, and so ranks.
            self._start(rescored)
        ids = self._evaluation_ids
        rows = self._db.rows(_judged_after(ids[-1] if ids else 0).limit(_BATCH))
        entries = sorted(_entry(row, arrival) for arrival, row in enumerate(rows, len(ids)))
        with self._using, self._index as index:
            index.executemany(
                "INSERT INTO posts (rowid, text, about, tags) VALUES (?,?,?,?)", entries
            )
            ids.extend(row.id for row in rows)
            self._days |= {row.day for row in rows}
        return len(rows)


def _judged_after(evaluation_id: int) -> Any:
    table, listed, posts, texts = core.Evaluations, core.Candidates, core.Posts, core.PostRevisions
    # A parent's text is left out: it can be erased while the reply stays.
    return (
        table.select(
            table.id, listed.project, listed.status, listed.relevant, listed.score,
            fn.SUBSTR(listed.found_at, 1, 10).coerce(False).alias("day"),
            posts.platform, posts.author, texts.text, texts.links,
        )
        .join_from(table, listed, on=listed.id == table.candidate_id)
        .join_from(table, posts, on=posts.id == table.post_key)
        .join_from(table, texts, on=texts.id == table.revision_id)
        .where(table.id > evaluation_id, listed.evaluation_id + 0 == table.id + 0, ~posts.erased)
        .order_by(table.id)
    )  # fmt: skip


def _entry(row: Any, arrival: int) -> tuple[int, str, str, str]:
    tags = map(_tag, (row.project, row.platform, _as_judged(row.status), row.day))
    rank = _rank(Place(row.relevant, row.score, arrival))
    return rank, words(row.text), about(row.author, row.links), " ".join([ANY_POST, *tags])


def _as_judged(status: str) -> str:
    """An operator moves a draft between these three with no new evaluation, so they share a tag."""
    return Status.SURFACED if status in (Status.PENDING, Status.DECLINED) else status


@lru_cache(maxsize=1024)
def _tag(name: str) -> str:
    return sha256(name)[:16]


def _rank(place: Place) -> int:
    worse = (not place.relevant) * (_SCORES + 1) + round((1 - place.score) * _SCORES)
    return worse * _ARRIVALS + place.arrival % _ARRIVALS


def _place(rank: int) -> Place:
    worse, arrival = divmod(rank, _ARRIVALS)
    dropped, steps = divmod(worse, _SCORES + 1)
    return Place(not dropped, (_SCORES - steps) / _SCORES, arrival)
