"""Prunes old posts that nobody graded and that never surfaced."""

from datetime import timedelta

from scout_core import ConfigError, Workspace, log, plural
from scout_store_sql.api import SqlStore


def apply_retention(workspace: Workspace) -> str | None:
    """Prune the posts that have outlived `retention_days`, and say so if there were any."""
    if not isinstance(store := workspace.store, SqlStore):
        return None
    days = workspace.config.retention_days
    try:
        pruned = store.prune(workspace.now() - timedelta(days=days))
    except ConfigError as error:  # Old posts can wait, and the scan's own work is sound.
        log.warning("old posts are due to be pruned, but %s", error)
        return None
    if not pruned:
        return None
    store.db.scrub()
    return f"Pruned {plural(pruned, 'post')} stored more than {plural(days, 'day')} ago."
