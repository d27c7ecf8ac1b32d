"""Runs one job. Running it twice is harmless, since only waiting candidates are assessed."""

import socket
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import partial

from attrs import evolve

from scout_core import (
    Assessment,
    Case,
    Identity,
    Postponed,
    Scan,
    ScoutError,
    Status,
    StoreError,
    Verdict,
    Workspace,
    log,
    plural,
)
from scout_store_sql.api import sql_store
from scout_store_sql.internal import stop_retrying

from ._context import dossiers_of, job_workspace, stored_context
from ._queue import Queue, Work
from ._tables import JobReports

_TRIES_TOGETHER = 2
_TRIES_ALONE = 3
_WORKERS = Identity("plugin", "workers", "1")


class Jobs:
    """Keeps the latest job's workspace open, so that models are loaded once."""

    def __init__(self, home: Workspace, queue: Queue) -> None:
        self._home = home
        self._queue = queue
        self._opened = ExitStack()
        self._workspaces: dict[str, Workspace] = {}

    def close(self) -> None:
        self._workspaces.clear()
        self._opened.close()

    def do(self, work: Work, failures: int) -> None:
        """Run a job, and raise if it should be retried. `failures` counts workers that died too."""
        before = self._home.counts()
        try:
            self._attempt(work, failures)
        except ScoutError as error:
            if isinstance(error, StoreError) and not failures:
                log.warning("A job of scan %d failed: %s", work.scan_id, error)
                raise  # It may only have lost its connection.
            # This error would have stopped a scan. The posts did not cause it, so they keep
            # waiting.
            reason = f"The worker on {socket.gethostname()} cannot do this scan's jobs: {error}"
            counts = self._home.counts() - before + Counter(postponed=len(work.ids))
            with suppress(StoreError):  # The feeder notices when a report is missing.
                self._report(work, counts, work.ids, [Postponed(reason=reason, fault=True)])

    def _attempt(self, work: Work, failures: int) -> None:
        alone = len(work.ids) == 1
        if not alone and failures >= _TRIES_TOGETHER:
            # One post may be the cause, so each gets a job of its own.
            self._queue.add(evolve(work, ids=[id]) for id in work.ids)
        elif failures >= _TRIES_ALONE:
            self._set_aside(work, "Each worker that tried it died.", permanently=True)
        else:
            try:
                self._assess(work)
            except ScoutError:
                raise
            except Exception as error:
                log.debug("a job failed", exc_info=True)
                log.warning("A job of scan %d failed: %r", work.scan_id, error)
                if not alone or failures + 1 < _TRIES_ALONE:
                    raise
                self._set_aside(work, f"Its job kept failing: {error!r}", permanently=False)

    def _assess(self, work: Work) -> None:
        scan = Scan(self._workspace(work.terms), purpose=work.purpose)
        scan.id = work.scan_id
        scan.assess(work.ids)
        self._report(work, scan.counts, scan.set_aside, scan.postponed)

    def _workspace(self, context_hash: str) -> Workspace:
        if context_hash not in self._workspaces:
            self.close()
            opened = job_workspace(self._home, stored_context(self._home, context_hash))
            self._workspaces[context_hash] = self._opened.enter_context(opened)
        return self._workspaces[context_hash]

    def _set_aside(self, work: Work, reason: str, *, permanently: bool) -> None:
        """Record a failed evaluation for each candidate. Later scans retry it unless
        `permanently`."""
        home, store = self._home, self._home.store
        context = stored_context(home, work.terms)
        dossiers = {each.project: each for each in dossiers_of(home, context)}
        verdict = Verdict("relevance", _WORKERS, "failed", None, ("job_failed",), reason=reason)
        failure = partial(Assessment, status=Status.FAILED, verdicts=(verdict,))
        with store.transaction():
            outcomes = [
                (each, failure(Case(each.post, dossiers[each.project])))
                for each in store.candidates(work.ids)
                if each.waiting
            ]
            ids = store.record(work.scan_id, outcomes, home.now())
            if permanently:
                stop_retrying(sql_store(home), [each.id for each, _ in outcomes])
            self._report(work, {"judged": len(ids), "failed": len(ids)}, work.ids)
        home.count(judged=len(ids), failed=len(ids))
        for id in ids:
            log.error("Set a post aside, as evaluation %d. %s", id, reason)

    def _report(
        self,
        work: Work,
        counts: Mapping[str, int],
        left: Collection[int],
        postponed: Sequence[Postponed] = (),
    ) -> None:
        for each in postponed:
            (log.error if each.fault else log.warning)("%s", each.reason)
        self._queue.db.insert(
            JobReports,
            feeder=work.feeder,
            counts=dict(counts),
            left=list(left),
            postponed=[[each.reason, each.fault] for each in postponed] or None,
            reported_at=self._home.now(),
        )
        judged = plural(counts.get("judged", 0), "judgment")
        log.info("Scan %d: %s, %d relevant.", work.scan_id, judged, counts.get("relevant", 0))
