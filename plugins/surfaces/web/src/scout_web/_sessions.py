"""The browsers that are signed in. They are kept in the store, so signing out ends one for good."""

import secrets
from datetime import timedelta

from peewee import TextField

from scout_core import Workspace, sha256
from scout_store_sql.api import Id, Instant, Schema, Table, sql_store

LIFETIME = timedelta(days=30)


class WebSessions(Table):
    id = Id()
    key_sha256 = TextField(unique=True)
    started_at = Instant()


def schema(_: Workspace) -> Schema:
    return Schema([WebSessions])


def start_session(workspace: Workspace) -> str:
    """Returns the key for the browser's cookie."""
    db, key, now = sql_store(workspace).db, secrets.token_hex(), workspace.now()
    with db.transaction():
        db.execute(WebSessions.delete().where(WebSessions.started_at < now - LIFETIME))
        db.insert(WebSessions, key_sha256=sha256(key), started_at=now)
    return key


def is_open(workspace: Workspace, key: str) -> bool:
    query = WebSessions.select(WebSessions.id).where(
        WebSessions.key_sha256 == sha256(key), WebSessions.started_at >= workspace.now() - LIFETIME
    )
    return bool(sql_store(workspace).db.column(query))


def end_session(workspace: Workspace, key: str) -> None:
    sql_store(workspace).db.execute(
        WebSessions.delete().where(WebSessions.key_sha256 == sha256(key))
    )
