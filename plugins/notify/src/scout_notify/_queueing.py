"""What enters the outbox, and what erasure takes out. It runs in the caller's transaction."""

from collections.abc import Sequence

from scout_core import Erasure, Evaluation, Status, Workspace
from scout_store_sql.api import Database, SqlStore, sql_store, tables

from ._settings import notifiers
from ._tables import NotifyAlerts, NotifyStates

_ERASED = "The last attempt failed, and the reason was erased with a post"


def queue_news(workspace: Workspace, ids: Sequence[int]) -> None:
    """Queue all but what was only judged again."""
    if notifiers(workspace):
        again = _judged_before(sql_store(workspace).db, ids)
        queue(workspace, workspace.store.evaluations([id for id in ids if id not in again]))


def queue(workspace: Workspace, evaluations: Sequence[Evaluation]) -> None:
    """Queue each for the notifiers that want it, and have never had its post for its project."""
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


def _judged_before(db: Database, ids: Sequence[int]) -> set[int]:
    """The evaluations of a text that already had an outcome. An edit or a retry has had none."""
    new, old = tables.Evaluations, tables.Evaluations.alias()
    same_text = (old.post_key == new.post_key) & (old.revision_id == new.revision_id)
    query = (
        new.select(new.id)
        .join(old, on=same_text & (old.candidate_id == new.candidate_id) & (old.id < new.id))
        .where(old.status.not_in([Status.FAILED.value, Status.DRAFTING_FAILED.value]))
    )
    return {row.id for row in db.rows_in(query, new.id, ids)}


def erase(workspace: Workspace, erasure: Erasure) -> None:
    if not isinstance(store := workspace.store, SqlStore):
        return
    db, alerts, states = store.db, NotifyAlerts, NotifyStates
    # A service that refuses a message may quote it.
    carried = db.rows_in(
        alerts.select(alerts.message).where(alerts.message.is_null(False)),
        alerts.post_key,
        erasure.post_keys + erasure.reply_keys,
    )
    forget = states.update(error=_ERASED).where(states.error != "")
    db.execute_in(forget, states.message, {row.message for row in carried})
    db.execute_in(alerts.delete(), alerts.post_key, erasure.post_keys)
