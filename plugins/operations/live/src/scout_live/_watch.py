"""Watches the sources for ever, as a series of short scans."""

import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack

from scout_core import Scan, ScoutError, Workspace, log
from scout_forget.api import apply_retention

from ._backlog import assess_some
from ._backoff import pause_after
from ._health import source_health
from ._hooks import live_hooks, one_by_one
from ._readers import Readers, join_all
from ._settings import WatchSettings
from ._watched import WatchedWorkspace

_POLL_SECONDS = 0.25
_TICK_SECONDS = 1
_GRACE_SECONDS = 5


class Watch:
    """Each source is read on a thread of its own, while `run` judges what they have stored.

    A scan is begun only when there is work for it, and is finished within `digest_seconds`. So
    grades and budgets, which plugins read as a scan begins, are never much older than that.
    """

    workspace: Workspace
    """Plugins should use this workspace: it has the last good dossiers and the watch's counts."""
    assess: Callable[[Scan, Sequence[int]], None]
    """Does some or all of the waiting work. What still waits is offered again moments later."""
    unfinished: Callable[[], bool]
    """While this is true, `assess` is called even if nothing waits: results are yet to come."""
    stop: threading.Event
    """Set this to end the watch."""

    def __init__(
        self, workspace: Workspace, on_scan: Callable[[Mapping[str, int]], None] | None = None
    ) -> None:
        self.workspace = self._workspace = WatchedWorkspace(workspace)
        self.assess = assess_some
        self.unfinished = lambda: False
        self.stop = threading.Event()
        self._on_scan = on_scan
        self._settings = workspace.section(WatchSettings)
        self._arrived = threading.Event()
        self._readers = Readers(self._arrived.set)
        self._scan: Scan
        self._begun = False
        self._next_digest = 0.0
        self._next_retry = 0.0
        self._retries = 0
        self._deferred: set[int] = set()
        self._shown: object = None

    def run(self) -> None:
        """Watch until `stop` is set. An error at the start is raised, and later ones are logged."""
        with self._workspace as workspace, ExitStack() as services:
            for service in live_hooks(workspace).scout_watching(watch=self):
                services.enter_context(service)
            self._switch_to(workspace.reload())
            ticker = threading.Thread(target=self._tick, name="tick", daemon=True)
            ticker.start()
            try:
                self._loop()
            finally:
                self.stop.set()
                self._readers.close(_GRACE_SECONDS)
                join_all([ticker], _GRACE_SECONDS)
            self._finish()
            self._refresh()

    def _loop(self) -> None:
        failures, resume_at = 0, 0.0
        while not self.stop.is_set():
            self._arrived.wait(_POLL_SECONDS)
            self._arrived.clear()
            try:
                if self._workspace.edited():
                    self._reload()
                if time.monotonic() >= resume_at:
                    self._step()
                    failures = 0
            except (ScoutError, OSError) as error:
                failures += 1
                pause = pause_after(failures, self._settings.retry_seconds)
                resume_at = time.monotonic() + pause
                log.error("%s (still reading; judging again in %.0f s)", error, pause)

    def _step(self) -> None:
        if (ids := self._due()) or self.unfinished():
            self._begin()
            self.assess(self._scan, ids)
            if self.assess is assess_some:
                self._arrived.set()  # Continue at once with whatever is still waiting.
        if time.monotonic() >= self._next_digest:
            busy = self._begun
            self._finish()
            if self._refresh() or busy:
                self._next_digest = time.monotonic() + self._settings.digest_seconds

    def _due(self) -> list[int]:
        """The waiting candidates, except those that were tried and are not yet due a retry."""
        if self._deferred and time.monotonic() >= self._next_retry:
            self._deferred.clear()
        return [id for id in self._scan.waiting() if id not in self._deferred]

    def _begin(self) -> None:
        if not self._begun:
            self._scan.begin()
            self._begun = True

    def _finish(self) -> None:
        if not self._begun:
            return
        scan, self._scan = self._scan, Scan(self._workspace, purpose="watch")
        self._begun = False
        self._defer_unfinished(scan)
        scan.finish()
        for postponed in scan.postponed:
            (log.error if postponed.fault else log.warning)("%s", postponed.reason)
        if self._on_scan:
            self._on_scan(scan.counts)

    def _defer_unfinished(self, scan: Scan) -> None:
        left = set(self._scan.waiting()).difference(scan.waiting())
        if not self._deferred:
            self._retries = self._retries + 1 if left else 0
            pause = pause_after(self._retries, self._settings.retry_seconds)
            self._next_retry = time.monotonic() + pause
        self._deferred |= left

    def _refresh(self) -> bool:
        """Do what a scan would have done, if the digest went out of date without one."""
        workspace = self._workspace
        health = [
            (each.name, each.troubled and each.condition, each.gaps)
            for each in source_health(workspace)
        ]
        current = (health, f"{workspace.now():%F %H}")
        if current == self._shown and not workspace.erased:
            return False
        with workspace.store.transaction():  # An erasure sets the flag before it commits.
            workspace.erased = False
        if pruned := apply_retention(workspace):
            log.info("%s", pruned)
        workspace.hooks.scout_refresh(workspace=workspace)
        self._shown = current
        return True

    def _reload(self) -> None:
        self._finish()
        try:
            scan = self._workspace.reload()
        except ScoutError as error:
            log.error("%s\nThe watch goes on with the last good dossiers and sources.", error)
        else:
            self._switch_to(scan)

    def _switch_to(self, scan: Scan) -> None:
        """The scan begins at once, because that archives a project whose dossier was removed."""
        self._scan = scan
        self._deferred.clear()
        self._begin()
        self._readers.replace(scan.intakes)
        sources = ", ".join(intake.settings.name for intake in scan.intakes) or "no source"
        log.info("Watching %s for %s.", sources, ", ".join(scan.dossiers))

    def _tick(self) -> None:
        calls = one_by_one(live_hooks(self._workspace).scout_tick, self._workspace)
        reported: dict[str, str] = {}
        while calls and not self.stop.wait(_TICK_SECONDS):
            for plugin, call in calls:
                try:
                    call()
                    reported.pop(plugin, None)
                except Exception as error:
                    if reported.get(plugin) != repr(error):
                        log.error("%s: %s", plugin, error)
                    reported[plugin] = repr(error)
