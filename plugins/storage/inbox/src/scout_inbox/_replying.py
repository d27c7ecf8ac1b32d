"""Lists the view `reply`, which has the most urgent post of each thread, most urgent first."""

from typing import Any

from peewee import JOIN, Case, Value

from scout_core import Row
from scout_store_sql.api import Database
from scout_store_sql.api import tables as core

from ._selection import (
    NEEDS,
    NEEDS_A_REPLY,
    Candidates,
    Labels,
    Listed,
    Place,
    Selection,
    has_label,
)

_GROWTH = 4
_LABELS = Labels.alias()


def listed(db: Database, selection: Selection, few: Any, limit: int | None) -> list[Listed]:
    """`few` is a query for the ids of all the candidates that could be selected, or None.

    Every page reads from the top, since a thread that an earlier page showed must not come again.
    """
    depth = limit and 2 * limit
    while True:
        rows = _ranked(db, selection, few, depth)
        leaders: dict[object, Listed] = {}
        for evaluation_id, score, arrival, project, thread, urgency in rows:
            found = Listed(evaluation_id, Place(True, score, arrival, urgency))
            leaders.setdefault((project, thread or arrival), found)
        after = selection.after
        wanted = [each for each in leaders.values() if not after or after.precedes(each.place)]
        if not (depth and limit) or len(wanted) >= limit or len(rows) < depth:
            return wanted[:limit]
        depth *= _GROWTH


def counted(db: Database, selection: Selection, few: Any, limit: int | None) -> int:
    """Count the threads, inside a snapshot. No order is needed, so one query has every need."""
    if few is None:
        names, values = map(sorted, map(set, zip(*Row.NEEDS, strict=True)))
        # The first two conditions find the index. The third keeps each value to its own name.
        query = _labelled(selection).where(
            _LABELS.name.in_(names),
            _LABELS.value.in_(values),
            _LABELS.name.concat("=").concat(_LABELS.value).in_(NEEDS),
        )
    else:
        query = _among(selection, few)
    depth = limit and 2 * limit
    while True:
        threads, read = set(), 0
        for _, _, arrival, project, thread in db.stream(query.limit(depth)):
            threads.add((project, thread or arrival))
            read += 1
            if len(threads) == limit:
                return limit
        if not depth or read < depth:
            return len(threads)
        depth *= _GROWTH


def _ranked(db: Database, selection: Selection, few: Any, limit: int | None) -> list[Any]:
    """A reply to the team may come twice, since it also has an intent."""
    if few is not None:
        needs = [(has_label(name, [value]), rank) for rank, (name, value) in enumerate(Row.NEEDS)]
        urgency = Case(None, needs)
        query = _among(selection, few).select_extend(urgency)
        return db.rows(query.order_by(urgency, Candidates.score.desc(), Candidates.id).limit(limit))
    rows: list[Any] = []
    best_first = _labelled(selection).order_by(_LABELS.score.desc(), _LABELS.candidate_id)
    for rank, (name, value) in enumerate(Row.NEEDS):
        if (room := None if limit is None else limit - len(rows)) != 0:
            query = best_first.where(_LABELS.name == name, _LABELS.value == value)
            rows += db.rows(query.select_extend(Value(rank)).limit(room))
    return rows


def _among(selection: Selection, few: Any) -> Any:
    query = Candidates.select().where(Candidates.relevant, Candidates.id.in_(few), NEEDS_A_REPLY)
    return _selected(query, selection)


def _labelled(selection: Selection) -> Any:
    """Query the selected posts by way of their labels, once for each label."""
    query = _LABELS.select().join(Candidates, on=Candidates.id == _LABELS.candidate_id + 0)
    return _selected(query.where(_LABELS.relevant), selection)


def _selected(query: Any, selection: Selection) -> Any:
    table, threads = Candidates, core.ThreadPosts
    return (
        query.select(table.evaluation_id, table.score, table.id, table.project, threads.thread)
        .join_from(table, threads, JOIN.LEFT_OUTER, on=threads.post_key == table.post_key)
        .where(*selection.conditions())
    )
