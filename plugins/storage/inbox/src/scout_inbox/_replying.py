"""Lists the view `reply`, which has the most urgent post of each thread, most urgent first."""

from typing import Any

from peewee import JOIN, Case, Value

from scout_core import Row
from scout_store_sql.api import Database
from scout_store_sql.api import tables as core

from ._selection import Candidates, Labels, Listed, Place, Selection, has_label

_GROWTH = 4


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


def _ranked(db: Database, selection: Selection, few: Any, limit: int | None) -> list[Any]:
    """A reply to the team may come twice, since it also has an intent."""
    table, threads = Candidates, core.ThreadPosts
    columns = (table.evaluation_id, table.score, table.id, table.project, threads.thread)

    def selected(query: Any) -> Any:
        own_thread = threads.post_key == table.post_key
        query = query.join_from(table, threads, JOIN.LEFT_OUTER, on=own_thread)
        return query.where(*selection.conditions())

    if few is not None:
        needs = [(has_label(name, [value]), rank) for rank, (name, value) in enumerate(Row.NEEDS)]
        urgency = Case(None, needs)
        query = selected(table.select(*columns, urgency)).where(table.relevant, table.id.in_(few))
        return db.rows(query.order_by(urgency, table.score.desc(), table.id).limit(limit))
    rows: list[Any] = []
    labels = Labels.alias()
    for rank, (name, value) in enumerate(Row.NEEDS):
        if (room := None if limit is None else limit - len(rows)) != 0:
            query = labels.select(*columns, Value(rank)).join(
                table, on=table.id == labels.candidate_id + 0
            )
            query = query.where(labels.relevant, labels.name == name, labels.value == value)
            best_first = selected(query).order_by(labels.score.desc(), labels.candidate_id)
            rows += db.rows(best_first.limit(room))
    return rows
