"""The table of dossiers' vectors. It is apart from its use, so that opening a store is quick."""

from peewee import BlobField, TextField

from scout_core import Workspace
from scout_store_sql.api import Schema, Table


class TextVectors(Table):
    digest = TextField(primary_key=True)
    """A hash of the model and the text."""
    vector = BlobField()
    """Little-endian 32-bit floats, exactly as the model gave them."""


def schema(_: Workspace) -> Schema:
    return Schema([TextVectors])
