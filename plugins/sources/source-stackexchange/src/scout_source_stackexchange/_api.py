"""Calls to the Stack Exchange API, which keep to its quota and its `backoff`."""

import re
from collections.abc import Iterator
from itertools import count
from threading import Event
from typing import Any

from scout_core import SourceError
from scout_http.api import Client, Failure, Poll, Reply, api_root, secret_from

from ._settings import Settings

_API = "https://api.stackexchange.com/2.3"
_LONGEST_PAUSE_SECONDS = 60
_QUOTA_SECONDS = 3600
_MORE_QUOTA = "An API key raises the quota from 300 requests a day to 10,000: set `key_env`."


def _key(settings: Settings) -> str:
    variable = settings.key_env
    return secret_from(variable, "a Stack Apps API key", error=SourceError) if variable else ""


def connect(settings: Settings, stop: Event) -> Client:
    blocked = "The API needs no login, so this address is blocked, or `url` is wrong."
    return Client(
        "Stack Exchange",
        api_root(settings.url, _API),
        error=SourceError,
        secrets=[_key(settings)],
        advice={
            400: "Check `site`"
            + (f", and the key in {settings.key_env}." if settings.key_env else "."),
            401: blocked,
            403: blocked,
            **({} if settings.key_env else {429: _MORE_QUOTA}),
        },
        is_throttle=lambda reply: b"throttle_violation" in reply.content,
        wait_for=_until_unthrottled,
        stop=stop,
    )


def _until_unthrottled(reply: Reply) -> float | None:
    if found := re.search(rb"available in (\d{1,9}) seconds", reply.content):
        return int(found[1])
    return 60 if b"throttle_violation" in reply.content else None


class Api:
    """One poll's view of a site."""

    def __init__(self, poll: Poll, settings: Settings) -> None:
        self._poll, self._has_key = poll, bool(settings.key_env)
        self._params = {"site": settings.site, "key": _key(settings) or None, "filter": "withbody"}
        self._params |= {"sort": "creation", "order": "desc", "pagesize": "100"}
        self._refusal: Failure | None = None

    def get(self, path: str, **params: object) -> tuple[list[Any], bool]:
        """The items, newest first, and whether there are more."""
        if self._refusal:
            raise SourceError(self._refusal)
        found = self._poll.client.get(path, params=self._params | params).data
        items, backoff = list(found["items"]), float(found.get("backoff") or 0)
        if found.get("quota_remaining") == 0:
            advice = "Raise `interval_seconds`." if self._has_key else _MORE_QUOTA
            self._rest(max(backoff, _QUOTA_SECONDS), f"Today's quota is spent. {advice}")
        elif backoff > _LONGEST_PAUSE_SECONDS:
            self._rest(backoff, f"Stack Exchange asks for a wait of {backoff:,.0f} s.")
        elif backoff:
            self._poll.client.pause(backoff)  # Now, since the next request may be the next scan's.
        return items, bool(found.get("has_more"))

    def pages(self, path: str) -> Iterator[list[Any]]:
        for page in count(1):
            items, more = self.get(path, page=page)
            yield items
            if not (more and items):
                return

    def _rest(self, seconds: float, why: str) -> None:
        """The reply in hand is still used, but no request follows it."""
        self._poll.leave_alone(seconds)
        self._refusal = Failure(why, 429, True, seconds)
