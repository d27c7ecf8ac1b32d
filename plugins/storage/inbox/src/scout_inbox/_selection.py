"""Turns a search into SQL conditions on the table of candidates."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any, NamedTuple

from attrs import frozen
from peewee import SQL, NodeList, Value, fn

from scout_core import Dossier, Row, Search, Status
from scout_store_sql.api import name_key
from scout_store_sql.api import tables as core

from ._done import DoneMarks
from ._gradebook import Gradebook

Candidates, Labels = core.Candidates, core.Labels

_RELEVANCE_VALUES = {
    "relevant": {True},
    "open": {True},
    "reply": {True},
    "review": {True},
    "misses": {False},
}


class Place(NamedTuple):
    """Holds a post's sort key: relevant posts come first, then high scores, then early arrivals."""

    relevant: bool
    score: float
    arrival: int
    urgency: int = 0
    """In the view `reply`, this comes before the score."""

    def precedes(self, other: "Place") -> bool:
        own, theirs = ((not p.relevant, p.urgency, -p.score, p.arrival) for p in (self, other))
        return own < theirs

    def __str__(self) -> str:
        urgency = f"_{self.urgency}" if self.urgency else ""
        return f"{self.relevant:d}_{self.score!r}_{self.arrival}{urgency}"

    @classmethod
    def parse(cls, text: str) -> "Place":
        relevant, score, arrival, *rest = text.split("_", 3)
        if not (0 <= float(score) <= 1 and 0 <= int(arrival) < 2**63):
            raise ValueError(text)
        return cls(relevant == "1", float(score), int(arrival), *map(int, rest))


class Listed(NamedTuple):
    evaluation_id: int
    place: Place


@frozen
class Selection:
    search: Search
    dossiers: Mapping[str, Dossier]
    """The dossiers in force say which projects are listed, and who is muted."""
    grades: Gradebook
    after: Place | None = None

    @property
    def relevance_values(self) -> list[bool]:
        """Return the values of `relevant` that a selected post may have, with True first."""
        relevance_values = _RELEVANCE_VALUES.get(self.search.view, {True, False})
        if self.search.statuses:
            relevance_values = relevance_values & {
                status.relevant for status in self.search.statuses
            }
        if self.after and not self.after.relevant:
            relevance_values = relevance_values - {True}
        return sorted(relevance_values, reverse=True)

    @property
    def is_by_urgency(self) -> bool:
        """A search within the view `reply` gives every match, best first."""
        return self.search.view == "reply" and not self.search.text and bool(self.relevance_values)

    @property
    def marked_posts(self) -> Any:
        """Query the keys of the graded or done posts, if the view holds no others."""
        if self.search.view == "answer":
            return self.grades.graded_posts()
        return DoneMarks.select(DoneMarks.post_key) if self.search.view == "done" else None

    def conditions(self) -> Iterator[Any]:
        """Yield every condition except those on relevance, the page and the text.

        The caller picks the index, so these are written so that none of them uses one.
        """
        search = self.search
        status, project, found_at = map(
            _unindexed, (Candidates.status, Candidates.project, Candidates.found_at)
        )
        statuses = [each.value for each in self.search.statuses]
        yield status.in_(statuses) if statuses else status.is_null(False)
        yield project.in_([search.project] if search.project else list(self.dossiers))
        if search.ids is not None:
            yield Candidates.evaluation_id.in_(id_list(search.ids))
        if search.since:
            yield found_at >= Candidates.found_at.db_value(search.since)
        if search.until:
            yield found_at < Candidates.found_at.db_value(search.until)
        if search.platform:
            there = "posts WHERE id = {} AND platform || '' = {}"
            yield _exists(there, Candidates.post_key, search.platform)
        for name, values in search.labels.items():
            yield has_label(name, list(values))
        yield from self._view()

    def _view(self) -> Iterator[Any]:
        graded = self.grades.latest_relevance()
        match self.search.view:
            case "open":
                yield from (fn.COALESCE(graded, 1) == 1, *self._to_do())
            case "reply":
                yield from (fn.COALESCE(graded, 1) == 1, *self._to_do())
                yield ~has_label("intent", ["praise"])
                if not self.is_by_urgency:  # Listing by urgency finds the posts by their needs.
                    yield NEEDS_A_REPLY
            case "review":
                yield from (fn.COALESCE(graded, -1) == -1, *self._to_do())
            case "misses":
                yield _unindexed(Candidates.status) == Status.NOT_RELEVANT.value
                yield from (fn.COALESCE(graded, -1) == -1, *self._not_dismissed())
            case "answer":
                yield from (fn.COALESCE(graded, 0) == 1, *self._to_do())
            case "done":
                yield _DONE

    def _to_do(self) -> Iterator[Any]:
        """The post is not dismissed, and the team has not answered it."""
        yield from self._not_dismissed()
        yield ~_ANSWERED

    def _not_dismissed(self) -> Iterator[Any]:
        """The post is not done, and its author is not muted."""
        yield ~_DONE
        yield from self._not_muted()

    def not_rejected(self) -> Iterator[Any]:
        """The post is not graded as not relevant, and its author is not muted."""
        yield fn.COALESCE(self.grades.latest_relevance(), 1) == 1
        yield from self._not_muted()

    def _not_muted(self) -> Iterator[Any]:
        for name, dossier in self.dossiers.items():
            if keys := [name_key(author) for author in dossier.mute]:
                by_them = "posts WHERE id = {} AND (author_key IN {} OR author_name_key IN {})"
                muted = _exists(by_them, Candidates.post_key, Value(keys), Value(keys))
                yield (_unindexed(Candidates.project) != name) | ~muted


def id_list(ids: Iterable[int]) -> Any:
    """Write ids as literals, since there may be more than a statement can have parameters."""
    return SQL(f"({', '.join(str(int(id)) for id in ids) or 'NULL'})")


def _unindexed(column: Any) -> Any:
    return column.concat(SQL("''"))


def has_label(name: str, values: list[str]) -> Any:
    own = "labels WHERE candidate_id = {} AND name = {} AND value || '' IN {}"
    return _exists(own, Candidates.id, name, Value(values or [None]))


def _exists(rows: str, *values: Any) -> Any:
    """`rows` is the SQL after FROM, with `{}` for each value or column of the outer query.

    A page asks these many times, and peewee takes longer to write a subquery than to run it.
    """
    first, *texts = map(SQL, f"EXISTS (SELECT 1 FROM {rows})".split("{}"))
    return NodeList([first, *chain(*zip(values, texts, strict=True))])


_DONE = _exists("done_marks WHERE candidate_id = {}", Candidates.id)
_ANSWERED = _exists(
    "posts JOIN answers USING (fingerprint) WHERE posts.id = {} AND answers.project = {}",
    Candidates.post_key,
    Candidates.project,
)
NEEDS = [f"{name}={value}" for name, value in Row.NEEDS]
NEEDS_A_REPLY = _exists(
    "labels WHERE candidate_id = {} AND name || '=' || value IN {}", Candidates.id, Value(NEEDS)
)
