"""The first posts of a selection, at a cost that follows the page and not the store.

There are two ways to find them. Where few posts can qualify, fetch those and sort them. Where
many can, read an index in order, best first, and the page is soon full.
"""

from collections.abc import Iterator
from itertools import batched, islice
from typing import Any

from peewee import fn

from scout_core import Status
from scout_store_sql.api import Database
from scout_store_sql.api import tables as core

from ._search import SearchIndex
from ._selection import Listed, Place, Selection

_FEW = 20_000
_STRIDE = 200

Candidates, Evaluations, Posts = core.Candidates, core.Evaluations, core.Posts


def listed(db: Database, selection: Selection, limit: int) -> list[Listed]:
    found: list[Listed] = []
    for relevant in selection.sides:
        if room := limit - len(found):
            rows = db.rows(_best_first(db, selection, relevant).limit(room))
            found += (Listed(row[0], Place(relevant, *row[1:])) for row in rows)
    return found


def searched(
    db: Database, selection: Selection, index: SearchIndex, query: str, limit: int
) -> list[Listed]:
    """The index proposes, best first, and the store says which of those are still selected."""
    table, marked = Candidates, selection.marked_posts
    latest = table.select(table.evaluation_id).where(*selection.conditions())
    among = None if marked is None else db.column(latest.where(table.post_key.in_(marked)))
    matches = index.matches(query, selection, among)

    def selected() -> Iterator[Listed]:
        for some in batched(matches, _STRIDE):
            ids = [each.evaluation_id for each in some]
            own = Evaluations.select(Evaluations.candidate_id).where(Evaluations.id.in_(ids))
            kept = set(db.column(latest.where(table.id.in_(own))))
            yield from (each for each in some if each.evaluation_id in kept)

    return list(islice(selected(), limit))


def platforms(db: Database) -> Iterator[str]:
    """Those of the stored posts. Each costs one step in an index."""
    name, first = "", Posts.select(fn.MIN(Posts.platform))
    while name := db.column(first.where(Posts.platform > name))[0]:
        yield name


def _best_first(db: Database, selection: Selection, relevant: bool) -> Any:
    table, after = Candidates, selection.after
    query = table.select(table.evaluation_id, table.score, table.id).where(*selection.conditions())
    side = table.relevant if relevant else ~table.relevant
    score: Any = table.score
    if (few := _few(db, selection, relevant)) is not None:
        query, score = query.where(side, table.id.in_(few)), score + 0  # No index has this order.
    elif relevant and selection.status:
        query = query.where(side, table.status == selection.status.value)
    elif relevant and selection.project:
        query = query.where(side, table.project == selection.project)
    else:
        query = query.where(table.relevant == relevant)
    if after and after.relevant == relevant:
        later = (score < after.score) | (table.id > after.arrival)
        query = query.where(score <= after.score, later)
    return query.order_by(score.desc(), table.id)


def _few(db: Database, selection: Selection, relevant: bool) -> Any:
    """A query for the ids of all the candidates that could be selected, if those are few."""
    table = Candidates.alias()
    ids = table.select(table.id)
    if (marked := selection.marked_posts) is not None:
        return ids.where(table.post_key.in_(marked))
    if selection.status is Status.FAILED:
        return ids.where(table.waiting)
    if selection.since or selection.until:
        dated = ids.where(table.relevant == relevant)
        dated = dated.where(table.found_at >= selection.since) if selection.since else dated
        dated = dated.where(table.found_at < selection.until) if selection.until else dated
        if not db.first(dated.offset(_FEW)):
            return dated
    if selection.platform:
        there = Posts.select(Posts.id).where(Posts.platform == selection.platform)
        if not db.first(there.offset(_FEW)):
            return ids.where(table.post_key.in_(there))
    return None
