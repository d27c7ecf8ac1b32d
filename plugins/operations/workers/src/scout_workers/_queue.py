"""Procrastinate's queue, reached through the store's own connection and transactions."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from datetime import UTC, datetime
from typing import Any

import psycopg
from attrs import asdict, frozen
from procrastinate import SyncPsycopgConnector
from procrastinate.exceptions import ConnectorException
from procrastinate.jobs import Job
from procrastinate.manager import JobManager
from procrastinate.schema import SchemaManager

from scout_core import Check, ConfigError, Workspace, plural
from scout_store_postgres.internal import Postgres
from scout_store_sql.api import SqlStore

from ._settings import WorkerSettings

TASK = "assess"

_ALIVE = (
    "SELECT id FROM procrastinate_workers WHERE last_heartbeat > now() - make_interval(secs => %s)"
)
# A retry dated 1970 is due at once, whatever this machine's clock says.
_LONG_AGO = datetime.fromtimestamp(0, UTC)


@frozen
class Work:
    """A job's arguments. They hold no text from a post."""

    feeder: str
    scan_id: int
    purpose: str
    terms: str
    """This is the hash of the job's `JobContext`."""
    ids: Sequence[int]


@frozen
class Queued:
    id: int
    work: Work
    taken: bool
    worker: int | None


def postgres_of(workspace: Workspace) -> Postgres:
    if isinstance(store := workspace.store, SqlStore) and isinstance(store.db, Postgres):
        return store.db
    raise ConfigError(
        "workers need a store that machines can share. Move this one with "
        f"`{workspace.command} store copy --to postgresql://USER@HOST/NAME`, "
        "and set `store` in scout.yaml."
    )


class Queue:
    def __init__(self, workspace: Workspace) -> None:
        self.db = postgres_of(workspace)
        self._dead_after = workspace.section(WorkerSettings).dead_after_seconds
        connector = SyncPsycopgConnector()
        connector.open(self)  # type: ignore[arg-type]
        self._manager = JobManager(connector)

    def connection(self) -> AbstractContextManager[psycopg.Connection[Any]]:
        """Act as a connection pool. This is the only method of one that Procrastinate calls."""
        return nullcontext(self.db.session)

    @contextmanager
    def _writing(self) -> Iterator[JobManager]:
        with self.db.transaction():
            try:
                yield self._manager
            except ConnectorException as error:
                # The store can explain the driver's own error.
                raise error.__cause__ or error from None

    def exists(self) -> bool:
        return bool(self.db.run("SELECT to_regclass('procrastinate_jobs')").fetchone()[0])

    def create(self) -> None:
        with self.db.transaction():
            if not self.exists():
                self.db.run(SchemaManager.get_schema())

    def workers(self) -> set[int]:
        """Return the ids of the workers that have sent a heartbeat recently."""
        return {id for (id,) in self.db.run(_ALIVE, [self._dead_after])}

    def jobs(self) -> list[Queued]:
        """Return the jobs that are waiting or running. Finished jobs are deleted."""
        query = "SELECT id, args, status = 'doing', worker_id FROM procrastinate_jobs"
        return [Queued(id, Work(**args), *rest) for id, args, *rest in self.db.run(query)]

    def add(self, works: Iterable[Work]) -> None:
        jobs = [
            Job(queue="scout", lock=None, queueing_lock=None, task_name=TASK, task_kwargs=asdict(w))
            for w in works
        ]
        if jobs:
            with self._writing() as manager:
                manager.batch_defer_jobs(jobs)

    def take_back(self, job: Queued) -> bool:
        """Put a running job back in the queue, unless it has just ended."""
        running = "SELECT FROM procrastinate_jobs WHERE id = %s AND status = 'doing' FOR UPDATE"
        with self._writing() as manager:
            if found := bool(self.db.run(running, [job.id]).rowcount):
                manager.retry_job_by_id(job.id, _LONG_AGO)
        return found


def checks(workspace: Workspace) -> list[Check]:
    if not (queue := Queue(workspace)).exists():
        return []
    workers, jobs = len(queue.workers()), len(queue.jobs())
    found = f"{plural(workers, 'worker')} running, {plural(jobs, 'job')} in the queue"
    if jobs and not workers:
        return [Check("workers", "warning", f"{found}. Start one with `scout worker`.")]
    return [Check("workers", "ok", found)]
