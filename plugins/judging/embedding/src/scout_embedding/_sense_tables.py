"""The tables of senses. They name posts by id or by hash, and hold nothing that a post says."""

from collections import defaultdict
from collections.abc import Collection
from functools import partial
from itertools import takewhile

from peewee import BigIntegerField, IntegerField, TextField

from scout_core import Workspace
from scout_store_sql.api import History, Id, Instant, Json, Schema, Table, sql_store

_CHECKED = 40
"""A profile's hits are in the order of their hashes, so its first few are a fair sample."""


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
    """The row stays at least until this post, or a later one, is removed."""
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
    """Delete the profiles that have lost most of their hits, so that retention bounds the table.

    Verdicts pin a profile, so it outlives the erasure of a few hits. The search goes back from
    the removed posts, and ends at each project's first profile that stays, since the older ones
    were looked at when their own posts went.
    """
    db, table, by_project = sql_store(workspace).db, SenseProfiles, defaultdict(list)
    reached = table.newest_post.between(1, max(post_keys, default=0))
    query = table.select(table.id, table.project).where(reached)
    for row in db.rows(query.order_by(table.newest_post.desc(), table.id.desc())):
        by_project[row.project].append(row.id)
    is_depleted = partial(_is_depleted, workspace, set(post_keys))
    depleted = [id for ids in by_project.values() for id in takewhile(is_depleted, ids)]
    db.execute_in(table.delete(), table.id, depleted)


def _is_depleted(workspace: Workspace, leaving: set[int], id: int) -> bool:
    row = sql_store(workspace).db.first(SenseProfiles.select().where(SenseProfiles.id == id))
    checked = [candidate for candidate, _ in row.hits[:_CHECKED]]
    left = sum(each.post_key not in leaving for each in workspace.store.candidates(checked))
    return left < len(checked) / 2
