"""The tables. They hold ids, figures and hashes, and so nothing that erasure must reach."""

from peewee import BigIntegerField, TextField

from scout_core import Workspace
from scout_store_sql.api import History, Id, Instant, Json, Schema


class ReplayRuns(History):
    """Holds a row for each `Run`, whose fields explain the columns."""

    id = Id()
    variant = TextField()
    plan_sha256 = TextField()
    exclusions = Json()
    stopped = TextField()
    started_at = Instant()
    finished_at = Instant()


class ReplayCases(History):
    id = Id()
    run_id = BigIntegerField(index=True)
    content = Json()
    """This is a `Pair`, as JSON."""


def schema(_: Workspace) -> Schema:
    return Schema([ReplayRuns, ReplayCases])
