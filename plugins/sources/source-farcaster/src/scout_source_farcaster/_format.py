"""A Neynar response in a file, for `scan --from`. Every format is loaded, so imports come late."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from scout_core import Batch, Fetch, Workspace

from ._casts import by_hash, listing_in, parse_cast


class Response:
    """A search, a feed, or a cast by itself."""

    def __init__(self, _: Workspace) -> None: ...

    def recognises(self, record: Mapping[str, Any]) -> bool:
        return _casts_in(record) is not None

    def read(self, record: Mapping[str, Any], request: Fetch) -> Batch:
        from scout_http.api import read_items

        casts = _casts_in(record) or []
        parse = partial(parse_cast, parents=by_hash(casts))
        return read_items(casts, parse, noun="cast", id_key="hash")


def _casts_in(record: Mapping[str, Any]) -> list[Any] | None:
    if {"hash", "thread_hash", "author"} <= record.keys():
        return [record]
    listing = listing_in(record)
    casts = listing.get("casts") if isinstance(listing, Mapping) else None
    return casts if isinstance(casts, list) else None
