"""Each project's last fit, so that a new process need not fit again. It can always be remade."""

from peewee import BlobField, TextField

from scout_core import Workspace
from scout_store_sql.api import Json, Schema, Table, sql_store


class LearnerFits(Table):
    project = TextField(primary_key=True)
    inputs_sha256 = TextField()
    terms = Json()
    weights = BlobField()
    """Little-endian 64-bit floats."""
    settled = Json()

    holds_post_text = True


def schema(_: Workspace) -> Schema:
    return Schema([LearnerFits])


def erase(workspace: Workspace) -> None:
    """A fit holds the words of the posts that were graded, and does not say whose they are."""
    sql_store(workspace).db.execute(LearnerFits.delete())
