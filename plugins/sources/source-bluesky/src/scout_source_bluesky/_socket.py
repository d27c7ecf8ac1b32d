"""Opens a connection to Jetstream."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime, timedelta
from threading import Event
from urllib.parse import parse_qs, urlencode, urlsplit

from websockets import InvalidStatus, Subprotocol, WebSocketException
from websockets.http11 import Response
from websockets.sync.client import ClientConnection, connect

from scout_core import ConfigError, SourceError
from scout_http.api import Stopped, proxy_for, tls_context

from ._events import EPOCH
from ._posts import COLLECTION

_V2_METHOD = "network.bsky.jetstream.subscribeEvents"
_MAX_EVENT_BYTES = 2_000_000
_ATTEMPTS = 3
_LONGEST_WAIT_SECONDS = 120


def server_name(url: str) -> str:
    return f"Jetstream ({urlsplit(url).netloc.rpartition('@')[2]})"


class SeqRefused(Exception):
    """The server no longer has the event with that sequence number."""


@contextmanager
def subscribe(
    url: str, start: datetime | int, pause: float, stop: Event
) -> Iterator[ClientConnection]:
    """Posts and account events from a time on, or in v2 from a sequence number.

    A path under /xrpc is v2, and any other is v1.
    """
    by_seq = isinstance(start, int)
    if isinstance(start, datetime):
        start = max((start - EPOCH) // timedelta(microseconds=1), 10**15)
    parts = urlsplit(url)
    path = parts.path.rstrip("/") or "/subscribe"
    v2 = "/xrpc" in path
    query = parse_qs(parts.query) | {
        "collections" if v2 else "wantedCollections": [COLLECTION],
        "cursor": [str(start)],
        # Otherwise one oversized event would end every connection at the same place.
        "maxMessageSizeBytes": [str(_MAX_EVENT_BYTES)],
    }
    path += f"/{_V2_METHOD}" if path.endswith("/xrpc") else ""
    address = parts._replace(path=path, query=urlencode(query, doseq=True)).geturl()
    with ExitStack() as stack:
        for attempt in range(1, _ATTEMPTS + 1):
            wait = pause * attempt
            try:
                socket = stack.enter_context(_connect(address, v2))
                break
            except InvalidStatus as error:
                if by_seq and error.response.status_code == 400:
                    raise SeqRefused from None
                problem, wait = _refusal(error.response, wait)
            except ConfigError as error:
                raise SourceError(str(error)) from error
            except (OSError, WebSocketException) as error:
                problem = f"could not be reached: {error}. Check its `url` and your network."
            if attempt == _ATTEMPTS or not wait <= _LONGEST_WAIT_SECONDS:
                raise SourceError(f"{server_name(url)} {problem}")
            if stop.wait(wait):
                raise Stopped
        yield socket


def _connect(address: str, v2: bool) -> ClientConnection:
    proxy = proxy_for(address)
    return connect(
        address,
        ssl=tls_context() if address.startswith("wss:") else None,
        proxy=proxy,
        proxy_ssl=tls_context() if proxy and proxy.startswith("https:") else None,
        subprotocols=[Subprotocol("xrpc.v1.json")] if v2 else None,
        compression=None,
        max_size=_MAX_EVENT_BYTES,
        ping_interval=None,  # A server can answer pings and send nothing. Silence is the test.
        close_timeout=0.2,
    )


def _refusal(response: Response, wait: float) -> tuple[str, float]:
    """What to tell the user, and how long to wait: for ever, if asking again would not help."""
    status = response.status_code
    said = " ".join(bytes(response.body)[:200].decode(errors="replace").split())
    problem = f"answered {status} {response.reason_phrase}{': ' if said else ''}{said}"
    if status in (408, 429) or status >= 500:
        with suppress(LookupError, ValueError):
            wait = float(response.headers["Retry-After"])
        return problem, wait
    if status in (401, 403):
        advice = "Jetstream takes no credential, so this server or a proxy refuses you permission"
    else:
        advice = f"The path in `url` should be /subscribe for v1, or /xrpc/{_V2_METHOD} for v2"
    return f"{problem}. {advice}.", float("inf")
