"""Sends a request once, follows its redirects, and reads the body."""

from collections.abc import Iterator
from contextlib import closing
from threading import Event

import httpx

from ._replies import OverLimit, Reply, parse_json, read_body

_MAX_REDIRECTS = 10
_CROSS_ORIGIN_HEADERS = (
    "accept", "accept-encoding", "host", "if-modified-since", "if-none-match", "user-agent",
)  # fmt: skip


def exchange(
    client: httpx.Client, request: httpx.Request, abandoned: Event, *, follow: bool
) -> Reply:
    """Only a GET follows redirects, so that no body is ever sent to a second address."""
    for _ in range(_MAX_REDIRECTS + 1):
        with closing(client.send(request, stream=True)) as response:
            if response.next_request is None or request.method != "GET" or not follow:
                return _read(response, abandoned)
            request = _redirected(request, response.next_request)
    raise OverLimit(f"redirected more than {_MAX_REDIRECTS} times")


def _redirected(old: httpx.Request, new: httpx.Request) -> httpx.Request:
    # httpx drops only `Authorization`, and a key may be in any header.
    if (old.url.scheme, old.url.netloc) != (new.url.scheme, new.url.netloc):
        for name in set(new.headers).difference(_CROSS_ORIGIN_HEADERS):
            del new.headers[name]
    return new


def _read(response: httpx.Response, abandoned: Event) -> Reply:
    def chunks() -> Iterator[bytes]:
        for chunk in response.iter_raw():
            if abandoned.is_set():
                raise TimeoutError
            yield chunk

    content = read_body(chunks(), response.headers.get("content-encoding", ""))
    url = str(response.url.copy_with(userinfo=b""))
    return Reply(response.status_code, response.headers, content, url, parse_json(content))
