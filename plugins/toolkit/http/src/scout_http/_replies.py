"""The results of a request, and the limits on reading a response."""

import json
import math
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from attrs import field, frozen

MAX_BYTES = 50_000_000
MAX_DEPTH = 64

_MESSAGE_KEYS = ("message", "error_detail", "error_message", "error", "detail", "msg")


class OverLimit(Exception):
    """A reply that is too large or too deep. Asking again would not help."""


@frozen
class Reply:
    status: int
    headers: Mapping[str, str] = field(repr=False)
    """Names are matched without regard to case."""
    content: bytes = field(repr=False)
    url: str = field(repr=False)
    """Where it came from, after any redirects."""
    data: Any = field(default=None, repr=False)
    """The content as JSON, or None if it is not JSON."""


@frozen
class Failure:
    """Why a request was given up. As a string, it is a message for the user, with no secret."""

    message: str
    status: int | None = None
    transient: bool = False
    """Whether the same request may succeed later."""
    wait: float | None = None
    """How many seconds the service asked us to wait."""
    reply: Reply | None = None

    def __str__(self) -> str:
        return self.message


def shuts_out(failure: Failure) -> bool:
    """Whether any other request to the service would fail too."""
    return bool(failure.wait) or failure.status in (401, 402, 429)


def read_body(chunks: Iterable[bytes], encoding: str) -> bytes:
    """Decompress and join. httpx would expand each chunk whole, however large it became."""
    compressed = encoding.lower() in ("gzip", "x-gzip", "deflate")
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)
    body, received = bytearray(), 0
    for chunk in chunks:
        received += len(chunk)
        body += inflater.decompress(chunk, MAX_BYTES + 1 - len(body)) if compressed else chunk
        if max(received, len(body)) > MAX_BYTES:
            raise OverLimit(f"sent a reply of more than {MAX_BYTES // 1_000_000} MB")
        if inflater.unused_data:
            break
    if compressed and received and not inflater.eof:
        raise zlib.error("the compressed reply is cut short")
    return bytes(body)


def parse_json(content: bytes) -> Any:
    too_deep = OverLimit(f"sent JSON that is nested more than {MAX_DEPTH} deep")
    try:
        data = json.loads(content)
    except RecursionError:
        raise too_deep from None
    except ValueError:
        return None
    level = [data] if isinstance(data, dict | list) else []
    for _ in range(MAX_DEPTH):
        children = (node.values() if isinstance(node, dict) else node for node in level)
        level = [item for items in children for item in items if isinstance(item, dict | list)]
    if level:
        raise too_deep
    return data


def retry_after(reply: Reply) -> float | None:
    """The seconds to wait, from a body's `retry_after` or either form of `Retry-After`."""
    header = reply.headers.get("retry-after", "")
    for told in (reply.data.get("retry_after") if isinstance(reply.data, dict) else None, header):
        with suppress(ValueError):
            if math.isfinite(seconds := float(str(told))):
                return max(0, seconds)
    if not (until := _http_date(header)):
        return None
    # The date is compared with the server's clock, which may differ from ours.
    now = _http_date(reply.headers.get("date", "")) or datetime.now(UTC)
    return max(0, (until - now).total_seconds())


def _http_date(text: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC)


def error_message(reply: Reply) -> str:
    """The service's own error message, from the fields in which APIs usually put it."""
    found = reply.data
    if found is None and reply.headers.get("content-type", "").startswith("text/plain"):
        return reply.content.decode(errors="replace")
    while isinstance(found, dict | list):
        inside = found if isinstance(found, list) else map(found.get, _MESSAGE_KEYS)
        found = next(filter(None, inside), None)
    return found if isinstance(found, str) else ""
