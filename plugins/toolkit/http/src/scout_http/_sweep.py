"""Keeps up with a listing that is served newest first, and in which items may turn up late.

Each poll reads back to a floor, which trails the newest item by an overlap. The floor moves only
once it has been reached, and follows items rather than the clock, so an index that stalls loses
nothing. Items above the floor are remembered by a hash, so that each is built once.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from itertools import islice
from typing import Any, Protocol

from scout_core import Batch, sha256

from ._items import MALFORMED
from ._polling import Poll

_MAX_PAGES = 1_000


class Listing(Protocol):
    def pages(self, floor: float, ceiling: float | None) -> Iterator[Sequence[Any]]:
        """Pages of items, newest first. It is safe to ignore either bound."""

    def stamp(self, item: Any) -> tuple[float, object]:
        """An item's time in Unix seconds, and what tells it from other items and its own edits."""

    def build(self, items: Sequence[Any]) -> Batch:
        """The posts for these items, with their context."""


def sweep(
    poll: Poll, name: str, listing: Listing, *, overlap: float, is_search: bool = False
) -> Iterator[Batch]:
    """Read all that is new since the last sweep under this name. `overlap` is in seconds."""
    if is_search and poll.established and name not in poll.marks:
        # The core looks back for a new keyword itself, in a fetch that sends no alerts.
        poll.marks[name] = {"floor": max(poll.now - overlap, poll.since), "seen": {}}
        return
    mark = poll.marks.setdefault(name, {"floor": poll.since, "seen": {}})
    if "reached" in mark:
        # Finish the interrupted pass first. Anything posted since it began is read by the next.
        yield from _down_to_floor(listing, mark, mark["began"], overlap)
    yield from _down_to_floor(listing, mark, poll.now, overlap)


def pages_by_time(
    ask: Callable[[float | None, int], tuple[Sequence[Any], bool]],
    stamp: Callable[[Any], tuple[float, object]],
    ceiling: float | None,
) -> Iterator[Sequence[Any]]:
    """Page a search that reaches only so many hits, by ending each query at the last one's oldest.

    `ask` takes an inclusive ceiling and a page's number, from 1, and returns the items and whether
    there are more. The number rises only while one instant fills whole pages.
    """
    number, met = 1, set[str]()
    while True:
        items, more = ask(ceiling, number)
        fresh, times = [], []
        for item in items:
            at, identity = None, item
            with suppress(*MALFORMED):
                at, identity = stamp(item)
                times.append(at)
            if (key := sha256(ascii(identity))) not in met:
                met.add(key)
                fresh.append(item)
        yield fresh
        if not (more and times) or (number > 1 and not fresh):
            return
        oldest = min(times)
        ceiling, number = (ceiling, number + 1) if oldest == ceiling else (oldest, 1)


def _down_to_floor(
    listing: Listing, mark: dict[str, Any], now: float, overlap: float
) -> Iterator[Batch]:
    floor, met = mark["floor"], set[str]()
    pages = listing.pages(floor, mark.get("reached"))
    for page in islice(pages, _MAX_PAGES):
        stamped = [(*_stamp(listing, item), item) for item in page]
        due = {key: (at, item) for key, at, item in stamped if at is None or at >= floor}
        if page and due.keys() <= met:
            break
        batch = listing.build(
            [item for key, (_, item) in due.items() if key not in met and key not in mark["seen"]]
        )
        met.update(due)
        seen = {key: at or now for key, (at, _) in due.items()} | mark["seen"]
        next_floor = _floor_under(seen, now, overlap)
        mark["seen"] = {key: at for key, at in seen.items() if at >= next_floor}
        if times := [at for at, _ in due.values() if at]:
            mark.update(reached=min(times), began=now)
        yield batch
    else:
        if next(pages, None):
            start = f"{datetime.fromtimestamp(floor, UTC):%F %R} UTC"
            yield Batch(gaps=(f"only the newest {_MAX_PAGES:,} pages since {start} were read",))
    mark["floor"] = max(floor, _floor_under(mark["seen"], now, overlap))
    mark.pop("reached", None)
    mark.pop("began", None)


def _floor_under(seen: dict[str, float], now: float, overlap: float) -> float:
    """Future dates are ignored, since an author can claim any date."""
    return max((at for at in seen.values() if at <= now), default=0) - overlap


def _stamp(listing: Listing, item: Any) -> tuple[str, float | None]:
    at: float | None
    try:
        at, identity = listing.stamp(item)
    except MALFORMED:  # `build` will say what is wrong with it.
        at, identity = None, item
    return sha256(ascii(identity))[:12], at
