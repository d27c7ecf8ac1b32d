"""Fits text and posts into the room that a chat message has."""

from collections.abc import Callable, Iterable
from itertools import accumulate, islice, takewhile


def length(text: str) -> int:
    """Count UTF-16 units, since no service counts a text as longer than that."""
    return len(text.encode("utf-16-le")) // 2


def clip(text: str, room: int, escape: Callable[[str], str] = str) -> str:
    """Escape the text, and cut it short with an ellipsis, but never inside an escape."""
    pieces = [escape(character) for character in text[: room + 1]]
    if length(whole := "".join(pieces)) <= room:
        return whole
    return "".join(fitting(pieces, length, room=room - 1)) + "…"


def fitting[T](
    items: Iterable[T], size: Callable[[T], int], *, room: int, most: int | None = None
) -> list[T]:
    """Return as many of the first items as there is room for."""
    first = list(islice(items, most))
    used = takewhile(lambda total: total <= room, accumulate(map(size, first)))
    return first[: len(list(used))]
