"""A watch on a thread of the test, and waiting for what it does."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from scout_core import Query, hookimpl
from scout_live.api import Watch

BRISK = {"digest_seconds": 0.05, "retry_seconds": 0.05}


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def listed(workspace, **query):
    return [each.post.text for each in workspace.store.latest(Query(**query))]


@contextmanager
def watching(scout):
    """Yields the watch's workspace. An error that ends the watch is raised at the end."""
    watch = Watch(scout.open())
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(watch.run)
        try:
            yield watch.workspace
        finally:
            watch.stop.set()
            running.result()


class Ticks:
    def __init__(self):
        self._ticked = threading.Semaphore(0)

    @hookimpl
    def scout_tick(self):
        self._ticked.release()

    def wait(self, count):
        """Let time pass, as the watch measures it."""
        while self._ticked.acquire(blocking=False):
            pass
        assert all(self._ticked.acquire(timeout=60) for _ in range(count))
