"""The thread that scans, and that applies edits and grades, while the web UI is served."""

import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Literal

from attrs import asdict

from scout_core import ConfigError, ScoutError, Workspace, log
from scout_grading.api import latest_revision_id
from scout_rescore.api import may_cost_money

from ._inputs import Inputs, applied_inputs, current_inputs, mark_applied
from ._jobs import Report, apply_changes, scan_sources
from ._watcher import Watcher

type Request = Literal["scan", "saved", "apply", "stop"]

_POLL_SECONDS = 2
_QUIET_SECONDS = 10.0
_GRACE_SECONDS = 10


class Background:
    """It notices changes for itself, so those made in an editor or a terminal count too.

    It waits for a pause in the changes, unless it is asked to act. Each job opens the workspace
    afresh, and so works with scout.yaml as it is now.
    """

    def __init__(self, workspace: Workspace) -> None:
        self.doing = ""
        """What it is working on. It is empty when it is idle."""
        self.reports: list[Report] = []
        """Those of its latest round of work."""
        self.rounds = 0
        self.awaits_consent = False
        """Whether there are changes to apply, at a cost that an operator has yet to accept."""
        self.should_watch = False
        self._workspace = workspace
        self._config = workspace.config
        self._job: Workspace | None = None
        self._watcher: Watcher | None = None
        self._requests = SimpleQueue[Request]()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="background", daemon=True)

    def start(self, *, watch: bool = False) -> None:
        self.should_watch = watch
        with suppress(ScoutError):  # The pages report a faulty dossier.
            if not applied_inputs(self._workspace):
                mark_applied(self._workspace, current_inputs(self._workspace))
        self._thread.start()

    def close(self) -> None:
        self._stop.set()
        self._requests.put("stop")
        if self._thread.is_alive():
            self._thread.join(_GRACE_SECONDS)
        if self._watcher:
            self._watcher.close(_GRACE_SECONDS)

    def ask(self, request: Request) -> None:
        self._requests.put(request)
        self.doing = self.doing or "Starting"

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    @property
    def watching(self) -> bool:
        return bool(self._watcher and self._watcher.is_alive())

    @property
    def watch_error(self) -> str:
        return self._watcher.error if self._watcher else ""

    @property
    def progress(self) -> Mapping[str, int]:
        return job.counts() if (job := self._job) else {}

    def _run(self) -> None:
        seen, due = self._stamp(), 0.0
        pause = _QUIET_SECONDS
        while not self._stop.is_set():
            asked = self._next_requests()
            if (stamp := self._stamp()) != seen:
                seen, due = stamp, time.monotonic() + pause
            if not self._stop.is_set() and (asked or time.monotonic() >= due):
                began, due = time.monotonic(), float("inf")
                self._work(asked)
                # In a large workspace, grading must not keep the machine busy all the time.
                took = 0 if "scan" in asked else time.monotonic() - began
                pause = max(_QUIET_SECONDS, 4 * took)
            if self._requests.empty():
                self.doing = ""

    def _next_requests(self) -> set[Request]:
        asked: set[Request] = set()
        with suppress(Empty):
            while True:
                asked.add(self._requests.get(not asked, _POLL_SECONDS))
        return asked

    def _stamp(self) -> object:
        """It changes when a file or a grade does, and is cheap to take."""
        root = self._workspace.root
        with suppress(ScoutError, OSError):
            files = [*root.glob("scout.yaml"), *root.glob("dossiers/[!.]*")]
            times = {path: path.stat().st_mtime_ns for path in files}
            return times, latest_revision_id(self._workspace)
        return None

    def _work(self, asked: set[Request]) -> None:
        reports: list[Report] = []
        for job in (self._scan, self._apply, self._watch):
            if report := self._attempt(job, asked):
                reports.append(report)
                if not report.summary:
                    break
        if reports:
            self.reports, self.rounds = reports, self.rounds + 1

    def _attempt(
        self, job: Callable[[Workspace, set[Request]], Report | None], asked: set[Request]
    ) -> Report | None:
        try:
            with self._workspace.at(self._workspace.root) as self._job:
                try:
                    self._job.override(store=self._workspace.config.store)
                    if not self._job.dossiers():
                        return None
                except ConfigError:
                    if not asked:  # Every page says what is wrong with the files.
                        return None
                    raise
                return job(self._job, asked)
        except (ScoutError, OSError) as error:
            return Report("", [str(error)])
        except Exception as error:
            log.error("unexpected %r", error)
            log.debug("It came from here:", exc_info=error)
            return Report("", ["Something went wrong. Scout's log says what."])
        finally:
            self._job = None

    def _scan(self, workspace: Workspace, asked: set[Request]) -> Report | None:
        """A source that is new or mended is read at once, so that its health is known."""
        before, self._config = self._config, workspace.config
        if self._watcher and (asdict(before) != asdict(self._config) or not self.watching):
            self._watcher.close()
            self._watcher = None
        everything = "scan" in asked
        sources = [s for s in self._config.sources if everything or s not in before.sources]
        if not (sources or everything):
            return None
        self.doing = "Scanning"
        return scan_sources(workspace, sources)

    def _apply(self, workspace: Workspace, asked: set[Request]) -> Report | None:
        inputs, report = current_inputs(workspace), None
        applied: Inputs = applied_inputs(workspace) or inputs
        due = inputs.differs_from(applied)
        self.awaits_consent = due and may_cost_money(workspace) and "apply" not in asked
        if self.awaits_consent:
            return None
        if due:
            self.doing = "Applying changes to the stored posts"
            edited = inputs.edited_since(applied)
            report = apply_changes(workspace, edited, graded=inputs.grades > applied.grades)
        mark_applied(workspace, inputs)
        return report

    def _watch(self, workspace: Workspace, _: object) -> None:
        if self.should_watch and not self._watcher and workspace.config.sources:
            self._watcher = Watcher(workspace)
            self._watcher.start()
