"""Queues a scan's waiting candidates for the workers, and collects their reports.

Only about one job for each worker is queued ahead. So the most promising candidates go first, an
edited dossier applies within moments, and a feeder that is killed leaves little behind.
"""

import math
import time
from collections import OrderedDict
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import timedelta
from itertools import islice
from uuid import uuid4

from scout_core import Postponed, Scan, StoreError, Workspace, log, plural, progress

from ._context import publish, settings_of
from ._queue import Queue, Queued, Work
from ._settings import WorkerSettings
from ._tables import JobReports

_POLL_SECONDS = 0.1
_SECONDS_BEFORE_WARNING = 5
_UNREAD_FOR = timedelta(days=1)
_SMALLEST_JOB, _LARGEST_JOB, _LARGEST_RANKED_JOB = 16, 512, 32


def job_size(backlog: int, workers: int, *, ranked: bool) -> int:
    """Choose a job's size. Jobs shrink with the backlog, so that workers finish together.

    A judge that ranks has a budget, and large jobs would spend it on the wrong posts first.
    """
    share = math.ceil(backlog / (2 * max(workers, 1)))
    return max(_SMALLEST_JOB, min(share, _LARGEST_RANKED_JOB if ranked else _LARGEST_JOB))


class Feeder:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._settings = workspace.section(WorkerSettings)
        self._config = settings_of(workspace)  # Read now, since a watch ignores later edits.
        self._queue = Queue(workspace)
        self._name = uuid4().hex
        self._context_hashes: dict[int, str] = {}
        self._promise: dict[int, float] = {}
        self._outstanding: set[int] = set()
        """These candidates were in this feeder's jobs when it last polled the queue."""
        self._worker_seen_at = time.monotonic()
        self._warned = False
        self._queue.create()
        stale = JobReports.reported_at < workspace.now() - _UNREAD_FOR
        self._queue.db.execute(JobReports.delete().where(stale))

    def run(self, scan: Scan) -> None:
        """Return once the workers have tried all that waits now, or when none has been seen for
        `wait_seconds`."""
        offered = scan.waiting()
        backlog = OrderedDict.fromkeys(self._best_first(scan, offered))
        self._worker_seen_at, remaining, trouble = time.monotonic(), len(backlog), ""
        with progress("Judging", remaining) as advance:
            while remaining:
                try:
                    for id in self._poll(scan, backlog):
                        del backlog[id]
                except StoreError as error:
                    if self._seconds_without_worker() > self._settings.wait_seconds:
                        raise
                    if trouble != (trouble := str(error)):
                        log.warning("%s (trying again)", error)
                else:
                    advance(remaining - (remaining := len(backlog) + len(self._outstanding)))
                    if remaining and self._seconds_without_worker() > self._settings.wait_seconds:
                        reason = "No worker is running. Start `scout worker`, and scan again."
                        self._give_up(scan, remaining, reason)
                        return
                time.sleep(_POLL_SECONDS if remaining else 0)
        if unreported := set(scan.waiting()).intersection(offered):
            reason = "The workers could not record all their work. Their logs say why."
            self._give_up(scan, len(unreported), reason)

    def _give_up(self, scan: Scan, remaining: int, reason: str) -> None:
        scan.postpone(Postponed(reason=reason, fault=True))
        self._workspace.count(postponed=remaining)

    def offer(self, scan: Scan, ids: Sequence[int]) -> None:
        """Queue some of these candidates. A watch calls this again with whatever still waits."""
        self._poll(scan, self._best_first(scan, [id for id in ids if id not in self._outstanding]))

    def unfinished(self) -> bool:
        return bool(self._outstanding)

    def _best_first(self, scan: Scan, ids: Sequence[int]) -> Sequence[int]:
        known = {id: self._promise[id] for id in ids if id in self._promise}
        self._promise = known | scan.promise([id for id in ids if id not in known])
        return sorted(ids, key=lambda id: -self._promise.get(id, 0)) if self._promise else ids

    def _poll(self, scan: Scan, backlog: Collection[int]) -> list[int]:
        """Requeue dead workers' jobs, top up the queue and read reports. Return the ids queued."""
        queue = self._queue
        if scan.id not in self._context_hashes:
            self._context_hashes = {scan.id: publish(scan, self._config)}
        # The write lock keeps two feeders from queueing the same candidate.
        with queue.db.transaction():
            jobs, workers = queue.jobs(), queue.workers()
            for job in jobs:
                if job.taken and job.worker not in workers and queue.take_back(job):
                    log.warning("A worker has gone silent. Its job %d goes to another.", job.id)
            own = [job for job in jobs if job.work.feeder == self._name]
            room = max(len(workers), 1) * 2 - len(own)
            batches = list(islice(self._batches(backlog, jobs, len(workers)), max(room, 0)))
            context_hash = self._context_hashes[scan.id]
            queue.add(Work(self._name, scan.id, scan.purpose, context_hash, ids) for ids in batches)
            # Reports are read after the jobs, so every job that has left the queue has one.
            mine = JobReports.delete().where(JobReports.feeder == self._name)
            reports = queue.db.rows(mine.returning(JobReports))
        for report in reports:
            self._workspace.count(**report.counts)
            scan.set_aside.update(report.left)
            for reason, fault in report.postponed or ():
                scan.postpone(Postponed(reason=reason, fault=fault))
        queued = [id for ids in batches for id in ids]
        self._outstanding = {*queued, *_candidates_in(own)}
        self._note_workers(len(workers))
        return queued

    def _batches(
        self, backlog: Collection[int], jobs: Sequence[Queued], workers: int
    ) -> Iterator[list[int]]:
        busy, left = _candidates_in(jobs), len(backlog)
        free = (id for id in backlog if id not in busy)
        while True:
            size = self._settings.job_size or job_size(left, workers, ranked=bool(self._promise))
            if not (ids := list(islice(free, size))):
                return
            left -= len(ids)
            yield ids

    def _note_workers(self, workers: int) -> None:
        if workers:
            self._worker_seen_at, self._warned = time.monotonic(), False
        elif not self._warned and self._seconds_without_worker() > _SECONDS_BEFORE_WARNING:
            waiting = plural(len(self._outstanding), "judgment")
            log.warning("No worker is running, with %s queued. Start `scout worker`.", waiting)
            self._warned = True

    def _seconds_without_worker(self) -> float:
        return time.monotonic() - self._worker_seen_at


def _candidates_in(jobs: Iterable[Queued]) -> set[int]:
    return {id for job in jobs for id in job.work.ids}
