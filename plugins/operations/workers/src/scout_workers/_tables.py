"""The tables through which a scan and its workers exchange settings and results."""

from peewee import TextField

from scout_core import Workspace
from scout_store_sql.api import Id, Instant, Json, Schema, SqlStore, Table


class JobTerms(Table):
    """Holds each distinct `JobContext`, under its hash."""

    sha256 = TextField(primary_key=True)
    terms = Json()


class JobReports(Table):
    """What a job did. Its feeder deletes the row as it reads it."""

    id = Id()
    feeder = TextField()
    counts = Json()
    left = Json()
    """These are the ids of the candidates that the job left waiting."""
    postponed = Json(null=True)
    """This has a `[reason, fault]` pair for each reason why they were left."""
    reported_at = Instant()


def schema(_: Workspace) -> Schema:
    return Schema([JobTerms, JobReports])


def blank_reasons(workspace: Workspace) -> None:
    """Clear the reports' reasons, which may repeat a model server's error that quotes a post."""
    if isinstance(store := workspace.store, SqlStore):
        blank = JobReports.update(postponed=[["A worker left work undone. See its log.", False]])
        store.db.execute(blank.where(JobReports.postponed.is_null(False)))
