"""What passes between a scan and its workers, besides the jobs themselves."""

from peewee import TextField

from scout_core import Workspace
from scout_store_sql.api import Id, Instant, Json, Schema, SqlStore, Table


class JobTerms(Table):
    """Each distinct `Terms` that jobs were given under."""

    sha256 = TextField(primary_key=True)
    terms = Json()


class JobReports(Table):
    """What a job did. Its feeder deletes the row as it reads it."""

    id = Id()
    feeder = TextField()
    counts = Json()
    left = Json()
    """The candidates that it left waiting."""
    postponed = Json(null=True)
    """A `[reason, fault]` for each cause of that."""
    reported_at = Instant()


def schema(_: Workspace) -> Schema:
    return Schema([JobTerms, JobReports])


def blank_reasons(workspace: Workspace) -> None:
    """A reason may repeat a model server's error, which may quote a post."""
    if isinstance(store := workspace.store, SqlStore):
        blank = JobReports.update(postponed=[["A worker left work undone. See its log.", False]])
        store.db.execute(blank.where(JobReports.postponed.is_null(False)))
