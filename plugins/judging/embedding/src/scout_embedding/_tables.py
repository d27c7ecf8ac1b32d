"""The vectors of stored posts. A vector can give its text away, so it is erased with the post."""

from collections.abc import Collection, Mapping

from peewee import BigIntegerField, BlobField, IntegerField, TextField

from scout_core import Workspace
from scout_store_sql.api import Id, Schema, Table, sql_store

type Key = tuple[int, str]
"""A post's key, and a hash of its text and the model."""


class PostVectors(Table):
    id = Id()
    post_key = BigIntegerField(index=True)
    digest = TextField()
    passages = IntegerField()
    vectors = BlobField()
    """A row of little-endian 16-bit floats for each passage."""

    holds_post_text = True


def schema(_: Workspace) -> Schema:
    return Schema([PostVectors])


def load(workspace: Workspace, keys: Collection[Key]) -> dict[Key, tuple[int, bytes]]:
    post_keys = {post_key for post_key, _ in keys}
    rows = sql_store(workspace).db.rows_in(PostVectors.select(), PostVectors.post_key, post_keys)
    return {(row.post_key, row.digest): (row.passages, bytes(row.vectors)) for row in rows}


def save(workspace: Workspace, vectors: Mapping[Key, tuple[int, bytes]]) -> None:
    store = sql_store(workspace)
    with store.transaction():
        # A post may have been erased, or embedded by another process, while the model ran.
        present = store.unerased({key for key, _ in vectors})
        kept = load(workspace, vectors)
        rows = [
            {"post_key": post_key, "digest": digest, "passages": passages, "vectors": content}
            for (post_key, digest), (passages, content) in vectors.items()
            if post_key in present and (post_key, digest) not in kept
        ]
        store.db.insert_many(PostVectors, rows)


def erase(workspace: Workspace, post_keys: Collection[int]) -> None:
    sql_store(workspace).db.execute_in(PostVectors.delete(), PostVectors.post_key, post_keys)
