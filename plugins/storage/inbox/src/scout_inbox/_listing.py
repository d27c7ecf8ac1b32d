"""Lists the first posts of a selection, at a cost that grows with the page and not the store.

There are two ways to find them. Where few posts can qualify, fetch those and sort them. Where
many can, read an index in order, best first, and the page is soon full.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from peewee import fn

from scout_core import Status
from scout_store_sql.api import Database
from scout_store_sql.api import tables as core

from . import _replying
from ._selection import Listed, Place, Selection, id_list

_FEW = 20_000
_FEW_LABELLED = 1_000

Candidates, Evaluations, Posts = core.Candidates, core.Evaluations, core.Posts
_OTHERS = Candidates.alias()
_OTHER_IDS = _OTHERS.select(_OTHERS.id)


def listed(db: Database, selection: Selection, limit: int | None) -> list[Listed]:
    if selection.is_by_urgency:
        return _replying.listed(db, selection, _few(db, selection, True), limit)
    found: list[Listed] = []
    for relevant in selection.relevance_values:
        if (room := None if limit is None else limit - len(found)) != 0:
            rows = db.rows(_best_first(db, selection, relevant).limit(room))
            found += (Listed(row[0], Place(relevant, *row[1:])) for row in rows)
    return found


def counted(db: Database, selection: Selection, limit: int | None) -> int:
    if selection.is_by_urgency:
        return _replying.counted(db, selection, _few(db, selection, True), limit)
    count = 0
    for relevant in selection.relevance_values:
        few = _few(db, selection, relevant)
        query = _selected(selection, relevant, few)
        if limit is None:
            count += db.column(query.select(fn.COUNT(Candidates.id)))[0]
        elif count < limit:
            # Operators work from the top, so the worst posts are the least often dealt with.
            worst_first = (Candidates.score, Candidates.id.desc()) if few is None else ()
            count += len(db.column(query.order_by(*worst_first).limit(limit - count)))
    return count


def still_selected(db: Database, selection: Selection, evaluation_ids: Iterable[int]) -> list[int]:
    """Return the latest evaluation of each selected post that has had one of these."""
    own = candidates_of(evaluation_ids)
    query = Candidates.select(Candidates.evaluation_id, Candidates.relevant)
    rows = db.rows(query.where(Candidates.id.in_(own), *selection.conditions()))
    return [row.evaluation_id for row in rows if row.relevant in selection.relevance_values]


def platforms(db: Database) -> Iterator[str]:
    """Yield the platforms of the stored posts. Each costs one step in an index."""
    name, after = "", f"SELECT MIN(platform) FROM posts WHERE platform > {db.connection.param}"
    while name := db.run(after, [name]).fetchall()[0][0]:
        yield name


def _best_first(db: Database, selection: Selection, relevant: bool) -> Any:
    table, after, few = Candidates, selection.after, _few(db, selection, relevant)
    query = _selected(selection, relevant, few).select(table.evaluation_id, table.score, table.id)
    score: Any = table.score if few is None else table.score + 0  # No index has the second order.
    if after and after.relevant == relevant:
        later = (score < after.score) | (table.id > after.arrival)
        query = query.where(score <= after.score, later)
    return query.order_by(score.desc(), table.id)


def _selected(selection: Selection, relevant: bool, few: Any) -> Any:
    """Query the selection's relevant posts, or else its others. The search's text is ignored."""
    table, search = Candidates, selection.search
    query = table.select(table.id).where(*selection.conditions())
    if few is not None:
        return query.where(table.relevant if relevant else ~table.relevant, table.id.in_(few))
    if relevant and len(search.statuses) == 1:
        return query.where(table.relevant, table.status == search.statuses[0].value)
    if relevant and search.project:
        return query.where(table.relevant, table.project == search.project)
    return query.where(table.relevant == relevant)


def candidates_of(evaluation_ids: Iterable[int]) -> Any:
    query = Evaluations.select(Evaluations.candidate_id)
    return query.where(Evaluations.id.in_(id_list(evaluation_ids)))


def _few(db: Database, selection: Selection, relevant: bool) -> Any:
    """Query the ids of all candidates that could be selected, or return None if they are many."""
    table, ids, search = _OTHERS, _OTHER_IDS, selection.search
    if search.ids is not None:
        return candidates_of(search.ids)
    if (marked := selection.marked_posts) is not None:
        return ids.where(table.post_key.in_(marked))
    if search.statuses == (Status.FAILED,):
        return ids.where(table.waiting)
    if search.since or search.until:
        if relevant and search.project:  # A digest asks this of each project in turn.
            dated = ids.where(table.relevant, table.project == search.project)
        else:
            dated = ids.where(table.relevant == relevant)
        dated = dated.where(table.found_at >= search.since) if search.since else dated
        dated = dated.where(table.found_at < search.until) if search.until else dated
        if not db.first(dated.offset(_FEW)):
            return dated
    for name, values in search.labels.items() if relevant else ():
        labels = core.Labels.alias()
        labelled = labels.select(labels.candidate_id).where(
            labels.relevant, labels.name == name, labels.value.in_(list(values))
        )
        if not db.first(labelled.offset(_FEW_LABELLED)):
            return labelled
    if search.platform:
        there = Posts.select(Posts.id).where(Posts.platform == search.platform)
        if not db.first(there.offset(_FEW)):
            return ids.where(table.post_key.in_(there))
    return None
