"""The threads whose replies the stream lets through."""

import time
from collections.abc import Callable
from datetime import datetime, timedelta

from scout_core import Fetch

_REFRESH_SECONDS = 10
_FOUND_KEPT = 1_000


class Followed:
    """Those that the fetch names, and those in which the stream has just found a keyword, since a
    reply to such a post may come before it has been judged."""

    def __init__(self, request: Fetch, now: Callable[[], datetime], days: float) -> None:
        self._request, self._now, self._days = request, now, days
        self._found: dict[str, None] = {}
        self._refresh_at = 0.0
        self.ids: set[str] = set()

    def add(self, id: str) -> None:
        if self._days:
            self._found[id] = None
            self.ids.add(id)

    def refresh(self) -> None:
        if time.monotonic() < self._refresh_at:
            return
        self._refresh_at = time.monotonic() + _REFRESH_SECONDS
        self._found = dict.fromkeys(list(self._found)[-_FOUND_KEPT:])
        since = self._now() - timedelta(days=self._days)
        threads = (each for each in self._request.threads() if each.platform == "bluesky")
        self.ids = {each.id for each in threads if each.active_at > since} | {*self._found}
