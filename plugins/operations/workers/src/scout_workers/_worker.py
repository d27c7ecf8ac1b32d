"""`scout worker`: runs Procrastinate's worker, and starts it again when the server comes back."""

import asyncio
import logging
import signal
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any, LiteralString

import click
import psycopg
from procrastinate import App, JobContext, PsycopgConnector, RetryStrategy
from procrastinate.exceptions import ConnectorException

from scout_core import Dossier, Workspace, log, pass_workspace
from scout_store_sql.api import sql_store

from ._hooks import worker_hooks
from ._jobs import Jobs
from ._queue import TASK, Queue, Work
from ._settings import HEARTBEAT_SECONDS

_PAUSE_SECONDS = 1
_FORGET_DEAD_WORKERS_SECONDS = 86_400
_SIGNALS = (signal.SIGINT, signal.SIGTERM)


@click.command()
@click.option(
    "--store",
    metavar="URL",
    help="The PostgreSQL store, for a machine with no workspace. [default: that of scout.yaml]",
)
@pass_workspace
def worker(workspace: Workspace, store: str | None) -> None:
    """Judge and draft for `scan --distributed` and `watch --distributed`, one job at a time.

    Settings, dossiers and prompts come from the scan, through the store. Keys come from this
    process's environment. Ctrl-C or SIGTERM stops it after the job in hand, and a second at once.
    """
    home = _WorkerWorkspace(workspace.root, registry=workspace.registry, clock=workspace.now)
    if store:
        home.override(store=store)
    else:
        workspace.require()
    # Scout reports the same events in its own words, without Procrastinate's tracebacks.
    for library in ("procrastinate", "psycopg.pool"):
        logging.getLogger(library).setLevel(logging.CRITICAL)
    with home, ExitStack() as services:
        queue = Queue(home)
        queue.create()
        queue.db.close()  # Jobs run on another thread, which has a connection of its own.
        jobs = services.enter_context(closing(Jobs(home, queue)))
        for service in worker_hooks(home).scout_working(workspace=home):
            services.enter_context(service)
        log.info("Working for %s.", queue.db.name)
        # psycopg cannot use the loop that is the default on Windows.
        asyncio.run(_work_until_stopped(queue, jobs), loop_factory=asyncio.SelectorEventLoop)
    log.info("Stopped.")


class _WorkerWorkspace(Workspace):
    """The worker's own folder, which may be empty."""

    def require(self) -> None:
        pass

    def dossier_files(self) -> dict[Path, Dossier]:
        return {Path(name): each for name, each in sql_store(self).dossiers().items()}


class _Connector(PsycopgConnector):
    """Sets `lost` when the end of a job could not be recorded.

    Procrastinate would carry on, and the job would stay assigned to a live worker for ever.
    """

    def __init__(self, parameters: dict[str, Any], lost: asyncio.Event) -> None:
        super().__init__(kwargs=parameters, min_size=1, max_size=1, timeout=5)
        self._lost = lost

    async def execute_query_async(self, query: LiteralString, **arguments: Any) -> None:
        try:
            await super().execute_query_async(query, **arguments)
        except ConnectorException:
            self._lost.set()
            raise


async def _work_until_stopped(queue: Queue, jobs: Jobs) -> None:
    loop, stop, leave = asyncio.get_running_loop(), asyncio.Event(), asyncio.Event()

    def on_signal() -> None:
        stop.set()
        leave.set()
        for each in _SIGNALS:  # A second signal kills the process, which loses no work.
            signal.signal(each, signal.SIG_DFL)

    for each in _SIGNALS:  # Windows has no `loop.add_signal_handler`.
        signal.signal(each, lambda *_: loop.call_soon_threadsafe(on_signal))
    loop.set_exception_handler(lambda _, context: log.debug("%s", context))
    while not stop.is_set():
        leave.clear()
        with suppress(ConnectorException, psycopg.OperationalError):
            await _work(queue, jobs, leave)
        if not stop.is_set():
            log.warning("Lost touch with %s. Connecting again.", queue.db.name)
            await asyncio.sleep(_PAUSE_SECONDS)


async def _work(queue: Queue, jobs: Jobs, leave: asyncio.Event) -> None:
    """Take jobs until `leave` is set or the connection fails, then finish the current one."""
    app = App(connector=_Connector(queue.db.parameters, leave))

    @app.task(name=TASK, pass_context=True, retry=RetryStrategy(wait=_PAUSE_SECONDS))
    def assess(context: JobContext, /, **arguments: Any) -> None:
        jobs.do(Work(**arguments), context.job.attempts)

    async def run() -> None:
        async with app.open_async():
            await app.run_worker_async(
                delete_jobs="always",
                install_signal_handlers=False,
                # A retried job sends no notification, so the queue is polled too.
                fetch_job_polling_interval=_PAUSE_SECONDS,
                update_heartbeat_interval=HEARTBEAT_SECONDS,
                stalled_worker_timeout=_FORGET_DEAD_WORKERS_SECONDS,
            )

    running, leaving = asyncio.create_task(run()), asyncio.create_task(leave.wait())
    await asyncio.wait([running, leaving], return_when=asyncio.FIRST_COMPLETED)
    leaving.cancel()
    running.cancel()
    with suppress(asyncio.CancelledError):
        await running
