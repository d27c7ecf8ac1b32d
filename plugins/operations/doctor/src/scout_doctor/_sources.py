"""Reads each source once, to see whether it answers."""

import threading
import time
from collections.abc import Iterator, Sequence
from datetime import timedelta

from scout_core import Check, Dossier, Fetch, SourceSettings, Workspace, kinds, plural

from ._errors import guarded

_ENOUGH_POSTS = 1000


def try_sources(
    workspace: Workspace, dossiers: Sequence[Dossier], timeout: float
) -> Iterator[Check]:
    stop = threading.Event()
    trials = [_Trial(workspace, each, dossiers, stop) for each in workspace.config.sources]
    for trial in trials:
        trial.start()
    deadline = time.monotonic() + timeout
    for trial in trials:
        trial.join(max(0, deadline - time.monotonic()))
    checks = [trial.outcome(timeout) for trial in trials]
    stop.set()
    yield from checks


class _Trial(threading.Thread):
    """Reads at most one day of a source, and throws the posts away."""

    def __init__(
        self,
        workspace: Workspace,
        settings: SourceSettings,
        dossiers: Sequence[Dossier],
        stop: threading.Event,
    ) -> None:
        super().__init__(name=f"source {settings.name}", daemon=True)
        self._workspace = workspace
        self._settings = settings
        served = [d for d in dossiers if not settings.projects or d.project in settings.projects]
        since = workspace.now() - timedelta(days=min(settings.look_back_days, 1))
        may_match = (lambda _: False) if settings.prefilter else None
        self._request = Fetch(dossiers=served, since=since, may_match=may_match, stop=stop)
        self._read: int | None = None
        self._skipped: list[str] = []
        self._errors: list[Check] = []

    def run(self) -> None:
        self._errors = guarded(self.name, self._fetch)

    def _fetch(self) -> None:
        source = self._workspace.build(kinds.SOURCE, self._settings.plugin, self._settings)
        for batch in source.fetch(self._request):
            self._read = (self._read or 0) + len(batch.posts) + batch.passed_over
            self._skipped += batch.skipped
            if self._read >= _ENOUGH_POSTS:
                return
        self._read = self._read or 0

    def outcome(self, timeout: float) -> Check:
        if self._errors:
            return self._errors[0]
        if self._read is None:
            advice = "Check its `url` and your network, or try a longer --timeout."
            return Check(self.name, "error", f"Nothing came in {timeout:g} s. {advice}")
        if self._skipped:
            skipped = plural(len(self._skipped), "item")
            return Check(self.name, "warning", f"It skipped {skipped}, first {self._skipped[0]}")
        return Check(self.name, "ok", f"It answered, with {plural(self._read, 'recent post')}.")
