"""The tables of senses. They name posts by id or by hash, and hold nothing that a post says."""

from collections.abc import Collection

from peewee import BigIntegerField, IntegerField, TextField

from scout_core import Workspace
from scout_store_sql.api import History, Id, Instant, Json, Schema, Table, sql_store


class SenseSamples(Table):
    """A project's newest keyword hits, from which its next profile is made."""

    id = Id()
    search = TextField(unique=True)
    """A hash of the project and its keywords."""
    last_candidate = BigIntegerField()
    hits = Json()
    """A list of `[candidate id, revision id, text hash, keywords]`, newest first."""
    restricted = Json()
    """The platforms whose posts were passed over, because they restrict learning."""
    unprofiled = IntegerField()
    """How many hits have arrived since the profile was made."""
    profile = TextField()
    summarised = TextField(default="")
    """The last profile that a scan's summary has looked at."""
    ambiguous = Json(null=True)
    """The keywords that a scan's summary has said to have two senses."""


class SenseProfiles(Table):
    id = Id()
    project = TextField()
    sha256 = TextField(index=True)
    newest_post = BigIntegerField(index=True)
    """The row goes with this post, so that retention bounds the table."""
    hits = Json()
    """A list of `[candidate id, revision id]`."""
    choices = Json()


class SenseChoices(History):
    """A group's last row is the one in force."""

    id = Id()
    project = TextField(index=True)
    group_id = TextField()
    action = TextField()
    """keep, drop or undo."""
    keyword = TextField()
    members = Json()
    """Text hashes: a list for the group's hits, and one for the keyword's others."""
    samples = Json()
    """For each of those lists, `[candidate id, revision id]` of some of its hits."""
    actor = TextField()
    at = Instant()


def schema(_: Workspace) -> Schema:
    return Schema([SenseSamples, SenseProfiles, SenseChoices])


def rename(workspace: Workspace, old: str, new: str) -> None:
    db = sql_store(workspace).db
    db.execute(SenseProfiles.update(project=new).where(SenseProfiles.project == old))
    query = SenseChoices.select().where(SenseChoices.project == old).order_by(SenseChoices.id)
    rows = ({**row._asdict(), "project": new} for row in db.rows(query))
    db.insert_many(SenseChoices, [{k: v for k, v in row.items() if k != "id"} for row in rows])


def erase(workspace: Workspace, post_keys: Collection[int]) -> None:
    db = sql_store(workspace).db
    db.execute_in(SenseProfiles.delete(), SenseProfiles.newest_post, post_keys)
