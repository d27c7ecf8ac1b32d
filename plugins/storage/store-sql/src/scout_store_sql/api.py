"""The public names of store-sql, for dialects and for plugins that keep tables of their own."""

from . import _tables as tables
from ._candidates import (
    latest_outcomes,
    newest_candidates,
    newest_pages,
    waiting_sources,
)
from ._columns import History, Id, Instant, Json, Table, storable
from ._copy import copy
from ._database import Database
from ._hashes import fingerprint, name_key
from ._past import (
    drafted_pages,
    judged_before,
    last_drafts,
    latest_scan,
    scan_start_times,
)
from ._reports import counts_by_day, counts_by_keyword_hit, evaluation_history, relevant_among
from ._schema import Schema, migrate
from ._store import SqlStore, sql_store

__all__ = [
    "Database", "History", "Id", "Instant", "Json", "Schema", "SqlStore", "Table", "copy",
    "counts_by_day", "counts_by_keyword_hit", "drafted_pages", "evaluation_history", "fingerprint",
    "judged_before", "last_drafts", "latest_outcomes", "latest_scan", "migrate", "name_key",
    "newest_candidates", "newest_pages", "relevant_among", "scan_start_times", "sql_store",
    "storable", "tables", "waiting_sources",
]  # fmt: skip
