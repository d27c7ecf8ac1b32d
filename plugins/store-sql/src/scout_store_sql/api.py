"""The public names of store-sql, for dialects and for plugins that keep tables of their own."""

from . import _tables as tables
from ._columns import History, Id, Instant, Json, Table, storable
from ._copy import copy
from ._database import Database
from ._posts import name_key
from ._schema import Schema, migrate
from ._store import SqlStore, sql_store

__all__ = [
    "Database", "History", "Id", "Instant", "Json", "Schema", "SqlStore", "Table", "copy",
    "migrate", "name_key", "sql_store", "storable", "tables",
]  # fmt: skip
