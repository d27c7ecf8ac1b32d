"""The public names of store-sql, for dialects and for plugins that keep tables of their own."""

from . import _tables as tables
from ._candidates import (
    latest_outcomes,
    newest_candidates,
    newest_pages,
    stop_retrying,
    waiting_sources,
)
from ._columns import History, Id, Instant, Json, Table, storable
from ._copy import copy
from ._database import Database
from ._hashes import fingerprint, name_key
from ._past import (
    dossier_revisions,
    drafted_pages,
    judged_before,
    last_drafts,
    latest_scan,
    scan_start_times,
)
from ._schema import Schema, migrate
from ._store import SqlStore, sql_store

__all__ = [
    "Database", "History", "Id", "Instant", "Json", "Schema", "SqlStore", "Table", "copy",
    "dossier_revisions", "drafted_pages", "fingerprint", "judged_before", "last_drafts",
    "latest_outcomes", "latest_scan", "migrate", "name_key", "newest_candidates", "newest_pages",
    "scan_start_times", "sql_store", "stop_retrying", "storable", "tables", "waiting_sources",
]  # fmt: skip
