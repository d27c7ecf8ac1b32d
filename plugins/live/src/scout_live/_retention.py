"""Retention: what nobody graded, and what never surfaced, is not kept for ever."""

from datetime import timedelta

from scout_core import Workspace, plural
from scout_store_sql.api import SqlStore


def apply_retention(workspace: Workspace) -> str | None:
    """Prune the posts that have outlived `retention_days`, and say so if there were any."""
    if not isinstance(store := workspace.store, SqlStore):
        return None
    days = workspace.config.retention_days
    if not (pruned := store.prune(workspace.now() - timedelta(days=days))):
        return None
    store.db.scrub()
    return f"Pruned {plural(pruned, 'post')} stored more than {plural(days, 'day')} ago."
