"""Replaces old records of model calls with their daily sums, so that usage still adds up."""

from datetime import UTC, datetime, time, timedelta

from peewee import fn

from scout_core import Workspace
from scout_store_sql.api import sql_store

from ._tables import ModelAnswers, ModelCalls, ModelSpending, PrunedModelCalls


def prune_calls(workspace: Workspace) -> None:
    """Prune the calls that have outlived `retention_days`, a whole day at a time.

    A post's answers go when it is pruned or erased, and its calls stay as long as they do.
    """
    db, calls = sql_store(workspace).db, ModelCalls
    cutoff = workspace.now().astimezone(UTC) - timedelta(days=workspace.config.retention_days)
    answers = ModelAnswers.select(ModelAnswers.key).where(ModelAnswers.post_key == calls.post_key)
    due = calls.started_at < datetime.combine(cutoff, time(), UTC)
    due &= calls.post_key.is_null(False) & ~fn.EXISTS(answers)
    if last := db.first(PrunedModelCalls.select().order_by(PrunedModelCalls.day.desc())):
        # The calls that stayed from earlier days are not looked at again by every scan.
        due &= calls.started_at >= datetime.fromisoformat(last.day).replace(tzinfo=UTC)
    if not db.first(calls.select(calls.id).where(due)):
        return
    # These bring the model's client, which a scan with no model should not wait for.
    from ._budget import scan_period
    from ._calls import call_sums

    keys = calls.day, calls.project, calls.phase, calls.model, calls.outcome
    with db.transaction():
        sums = db.rows(call_sums().select_extend(*keys).where(due).group_by(*keys))
        db.insert_many(PrunedModelCalls, [row._asdict() for row in sums])
        scans = db.column(calls.select(calls.scan_id).where(due).distinct())
        db.execute_in(ModelSpending.delete(), ModelSpending.period, map(scan_period, scans))
        db.execute(calls.delete().where(due))
