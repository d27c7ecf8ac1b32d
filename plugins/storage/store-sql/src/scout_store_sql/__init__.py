"""What Scout's SQL stores share. Its public names are these two kinds, and those in `api`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scout_core import Component, Kind, hookimpl

if TYPE_CHECKING:
    from scout_core import Store

    from ._database import Database
    from ._schema import Schema

__all__ = ["DATABASE", "SCHEMA"]

SCHEMA: Kind[Schema] = Kind("schema")
"""A plugin's tables. The component's version is the format version: 1, plus one an upgrade."""

DATABASE: Kind[Database] = Kind("database")
"""A connection that migrates nothing, named by its URL scheme. The factory also takes the URL,
and whether it is to be read-only."""


@hookimpl
def scout_accepts_store(store: Store) -> bool:
    from ._store import SqlStore

    return isinstance(store, SqlStore)


@hookimpl
def scout_components() -> list[Component]:
    summary = "Posts, dossier revisions and evaluations."
    labels = "Evaluations' labels, and corrections to them."
    return [
        Component(SCHEMA, "core", "1", f"{__name__}._tables:schema", summary),
        Component(SCHEMA, "labels", "1", f"{__name__}._tables:label_schema", labels),
        Component(SCHEMA, "threads", "1", f"{__name__}._linking:schema", "Each post's thread."),
    ]
