"""What alerting remembers. It refers to posts, and holds none of their text."""

from collections.abc import Collection

from peewee import BigIntegerField, TextField

from scout_core import Workspace
from scout_store_sql.api import Id, Instant, Schema, Table, sql_store


class BurstReports(Table):
    """The posts of each burst, including those that came after its alert."""

    candidate_id = BigIntegerField(primary_key=True)
    post_key = BigIntegerField(index=True)
    project = TextField()
    burst = TextField()
    found_at = Instant(index=True)
    """When the burst was found."""


class ScannedKeywords(Table):
    """Each keyword in force, with the first scan that looked for it. "" stands for the project."""

    id = Id()
    project = TextField()
    keyword = TextField()
    scan_id = BigIntegerField()

    class Meta:
        indexes = ((("project", "keyword"), True),)


def schema(_: Workspace) -> Schema:
    return Schema([BurstReports, ScannedKeywords])


def erase(workspace: Workspace, post_keys: Collection[int]) -> None:
    sql_store(workspace).db.execute_in(BurstReports.delete(), BurstReports.post_key, post_keys)


def rename(workspace: Workspace, old: str, new: str) -> None:
    db = sql_store(workspace).db
    db.execute(BurstReports.update(project=new).where(BurstReports.project == old))
    if not db.first(ScannedKeywords.select().where(ScannedKeywords.project == new)):
        db.execute(ScannedKeywords.update(project=new).where(ScannedKeywords.project == old))
