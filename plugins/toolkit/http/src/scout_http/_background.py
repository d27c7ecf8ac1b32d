"""Waits for a blocking call in a way that can be interrupted."""

import math
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Event, Thread

_SECONDS_TO_NOTICE_STOP = 0.1


class Stopped(Exception):
    """The `stop` event was set before the request had ended."""


def in_background[T](work: Callable[[Event], T], stop: Event, timeout: float = math.inf) -> T:
    """Run `work` on a thread, and return its result unless `stop` or the timeout comes first.

    A thread cannot be killed, so `work` is given an event that is set once nobody waits for it.
    """
    if stop.is_set():
        raise Stopped
    outcome, abandoned = Future[T](), Event()

    def run() -> None:
        try:
            outcome.set_result(work(abandoned))
        except BaseException as error:
            outcome.set_exception(error)

    deadline = time.monotonic() + timeout
    Thread(target=run, name="scout-http", daemon=True).start()
    try:
        while not wait([outcome], _SECONDS_TO_NOTICE_STOP).done:
            if stop.is_set():
                raise Stopped
            if time.monotonic() > deadline:
                raise TimeoutError
    finally:
        abandoned.set()
    return outcome.result()
