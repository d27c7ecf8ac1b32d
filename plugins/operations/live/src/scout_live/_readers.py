"""Reads each source on its own thread, so that a slow one does not delay the others."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from scout_core import StoreError, log

from ._backoff import pause_after

if TYPE_CHECKING:
    from scout_core import Intake


class Reader(threading.Thread):
    """Reads one source again and again, at its own interval."""

    def __init__(
        self, intake: Intake, on_batch: Callable[[], None], after: threading.Thread | None
    ) -> None:
        # It is a daemon, because a request that hangs must not keep the process from ending.
        super().__init__(name=intake.settings.name, daemon=True)
        self.stop = threading.Event()
        self._intake = intake
        self._on_batch = on_batch
        self._after = after
        self._failures = 0

    def run(self) -> None:
        if self._after:
            self._after.join()  # Two readers must never move one cursor.
            self._after = None
        reported = ""
        while not self.stop.is_set():
            error = self._read()
            self._failures = self._failures + 1 if error else 0
            pause = pause_after(self._failures, self._intake.settings.interval_seconds)
            if error and error != reported and not self.stop.is_set():
                log.error("source %s: %s (trying again in %.0f s)", self.name, error, pause)
            elif reported and not error:
                log.info("The source %s is working again.", self.name)
            reported = error
            self.stop.wait(min(pause, threading.TIMEOUT_MAX))

    def _read(self) -> str:
        try:
            self._intake.run(self.stop, self._committed, follow=self._intake.settings.streams)
        except StoreError as error:
            return str(error)
        return self._intake.error

    def _committed(self, read: int) -> None:
        if read and self._intake.settings.streams:
            self._failures = 0  # A stream's read ends only in failure, however long it worked.
        self._on_batch()


class Readers:
    def __init__(self, on_batch: Callable[[], None]) -> None:
        self._on_batch = on_batch
        self._latest: dict[str, Reader] = {}

    def replace(self, intakes: Sequence[Intake]) -> None:
        """Read these sources from now on. Each starts once its own last reader has ended."""
        self._stop()
        for intake in intakes:
            name = intake.settings.name
            self._latest[name] = Reader(intake, self._on_batch, self._latest.get(name))
            self._latest[name].start()

    def close(self, seconds: float) -> None:
        self._stop()
        join_all(self._latest.values(), seconds)

    def _stop(self) -> None:
        for reader in self._latest.values():
            reader.stop.set()


def join_all(threads: Iterable[threading.Thread], seconds: float) -> None:
    """Wait for the threads to end, for this long in all."""
    deadline = time.monotonic() + seconds
    for thread in threads:
        thread.join(max(0, deadline - time.monotonic()))
