"""Adds alerts to the outbox and erases them, inside the caller's transaction."""

from collections.abc import Sequence

from scout_core import Erasure, Evaluation, Workspace
from scout_store_sql.api import judged_before, sql_store

from ._settings import notifiers
from ._tables import NotifyAlerts, NotifyBursts, NotifyStates

_ERASED = "The last attempt failed, and the reason was erased with a post"


def queue_news(workspace: Workspace, ids: Sequence[int]) -> None:
    """Queue these evaluations, except those of posts that were only judged again."""
    if notifiers(workspace):
        again = judged_before(sql_store(workspace), ids)
        queue(workspace, workspace.store.evaluations([id for id in ids if id not in again]))


def queue(workspace: Workspace, evaluations: Sequence[Evaluation]) -> None:
    """Queue each evaluation for the notifiers that want it and have not had it before."""
    db, alerts = sql_store(workspace).db, NotifyAlerts
    query = alerts.select(alerts.candidate_id, alerts.notifier)
    had = set(db.rows_in(query, alerts.candidate_id, [each.candidate_id for each in evaluations]))
    rows = [
        {"candidate_id": each.candidate_id, "notifier": settings.name, "post_key": each.post_key}
        for settings in notifiers(workspace)
        for each in evaluations
        if settings.wants(each) and (each.candidate_id, settings.name) not in had
    ]
    db.insert_many(alerts, rows)


def erase(workspace: Workspace, erasure: Erasure) -> None:
    db, states = sql_store(workspace).db, NotifyStates
    for queued in (NotifyAlerts, NotifyBursts):
        # A service that refuses a message may quote it.
        carried = db.rows_in(
            queued.select(queued.message).where(queued.message.is_null(False)),
            queued.post_key,
            erasure.post_keys + erasure.reply_keys,
        )
        forget = states.update(error=_ERASED).where(states.error != "")
        db.execute_in(forget, states.message, {row.message for row in carried})
        db.execute_in(queued.delete(), queued.post_key, erasure.post_keys)
