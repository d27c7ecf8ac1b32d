"""Does one job. Doing it twice is harmless: a candidate that no longer waits is passed over."""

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
from scout_store_sql.api import tables

from ._queue import Queue, Work
from ._tables import JobReports
from ._terms import dossiers_of, stored_terms, workspace_under

_TRIES_TOGETHER = 2
_TRIES_ALONE = 3
_FOR_GOOD = 2**31 - 1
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
        """Raises if the job is to be tried again. A worker's death is one of its `failures`."""
        before = self._home.counts()
        try:
            self._attempt(work, failures)
        except ScoutError as error:
            if isinstance(error, StoreError) and not failures:
                log.warning("A job of scan %d failed: %s", work.scan_id, error)
                raise  # It may only have lost its connection.
            # This would have stopped a scan. It is no fault of the posts, which go on waiting.
            reason = f"The worker on {socket.gethostname()} cannot do this scan's jobs: {error}"
            counts = self._home.counts() - before + Counter(postponed=len(work.ids))
            with suppress(StoreError):  # The feeder notices work that nobody accounts for.
                self._report(work, counts, work.ids, [Postponed(reason=reason, fault=True)])

    def _attempt(self, work: Work, failures: int) -> None:
        alone = len(work.ids) == 1
        if not alone and failures >= _TRIES_TOGETHER:
            # One post may be to blame, and should not take the rest with it.
            self._queue.add(evolve(work, ids=[id]) for id in work.ids)
        elif failures >= _TRIES_ALONE:
            self._set_aside(work, "Each worker that tried it died.", for_good=True)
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
                self._set_aside(work, f"Its job kept failing: {error!r}", for_good=False)

    def _assess(self, work: Work) -> None:
        scan = Scan(self._workspace(work.terms), purpose=work.purpose)
        scan.id = work.scan_id
        scan.assess(work.ids)
        self._report(work, scan.counts, scan.set_aside, scan.postponed)

    def _workspace(self, terms: str) -> Workspace:
        if terms not in self._workspaces:
            self.close()
            under = workspace_under(self._home, stored_terms(self._home, terms))
            self._workspaces[terms] = self._opened.enter_context(under)
        return self._workspaces[terms]

    def _set_aside(self, work: Work, reason: str, *, for_good: bool) -> None:
        """Record a failure, as `list` and `why` show any other. Later scans try it again, unless
        it is set aside for good."""
        home, store = self._home, self._home.store
        terms = stored_terms(home, work.terms)
        dossiers = {each.project: each for each in dossiers_of(home, terms)}
        verdict = Verdict("relevance", _WORKERS, "failed", None, ("job_failed",), reason=reason)
        failure = partial(Assessment, status=Status.FAILED, verdicts=(verdict,))
        with store.transaction():
            outcomes = [
                (each, failure(Case(each.post, dossiers[each.project])))
                for each in store.candidates(work.ids)
                if each.waiting
            ]
            ids = store.record(work.scan_id, outcomes, home.now())
            if for_good:
                spent = [{"id": each.id, "attempts": _FOR_GOOD} for each, _ in outcomes]
                self._queue.db.update_many(tables.Candidates, spent)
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
