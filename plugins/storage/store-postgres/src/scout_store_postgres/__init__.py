"""Keeps a workspace in PostgreSQL."""

from scout_core import Component, hookimpl, kinds
from scout_store_sql import DATABASE


@hookimpl
def scout_components() -> list[Component]:
    store, connect = f"{__name__}._dialect:open_store", f"{__name__}._dialect:connect"
    return [
        Component(kinds.STORE, "postgresql", "1", store, "A server, which machines can share."),
        Component(kinds.STORE, "postgres", "1", store, "Another spelling of postgresql."),
        Component(DATABASE, "postgresql", "1", connect, "The PostgreSQL dialect."),
        Component(DATABASE, "postgres", "1", connect, "Another spelling of postgresql."),
    ]
