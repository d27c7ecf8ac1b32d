"""The docs as last read. All of it can be made again from them, and none of it is a post's."""

from typing import Any

from peewee import BlobField, IntegerField, TextField

from scout_core import Workspace
from scout_store_sql.api import Id, Instant, Json, Schema, Table, sql_store


class DocsOrigins(Table):
    """An entry of a dossier's `docs`."""

    id = Id()
    project = TextField()
    name = TextField()
    """Its path, or else its address."""
    problem = TextField(default="")
    due_at = Instant(null=True)
    """When a site is next read."""


class DocsPages(Table):
    """A page that changes gets a new row, so that equal ids mean equal docs."""

    id = Id()
    project = TextField(index=True)
    origin = TextField()
    source = TextField()
    url = TextField()
    stamp = TextField()
    checked_at = Instant()
    digest = TextField()
    problem = TextField()
    """Why it was skipped, if it was."""
    passage_count = IntegerField()
    model = TextField()
    """A hash of the model that gave `vectors`, or empty if there are none."""
    layout = BlobField()
    """For each excerpt, two 32-bit numbers: its place in its passage, and how many terms it has."""
    terms = BlobField()
    vectors = BlobField()
    """A row of 16-bit floats for each excerpt. All numbers are little-endian."""
    passages = Json()


def pages_of(project: str, origin: str) -> Any:
    return (DocsPages.project == project) & (DocsPages.origin == origin)


def schema(_: Workspace) -> Schema:
    return Schema([DocsOrigins, DocsPages])


def rename(workspace: Workspace, old: str, new: str) -> None:
    """Spare the docs from being read again, unless that has happened under the new name."""
    db = sql_store(workspace).db
    if not db.first(DocsOrigins.select().where(DocsOrigins.project == new)):
        for table in (DocsOrigins, DocsPages):
            db.execute(table.update(project=new).where(table.project == old))
