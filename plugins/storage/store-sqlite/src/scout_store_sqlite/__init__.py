"""Keeps a workspace in one SQLite file."""

from scout_core import Component, hookimpl, kinds
from scout_store_sql import DATABASE


@hookimpl
def scout_components() -> list[Component]:
    module = f"{__name__}._dialect"
    return [
        Component(kinds.STORE, "sqlite", "1", f"{module}:open_store", "One file, with no server."),
        Component(DATABASE, "sqlite", "1", f"{module}:connect", "The SQLite dialect."),
    ]
