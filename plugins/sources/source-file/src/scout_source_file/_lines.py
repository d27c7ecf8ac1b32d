"""Numbered lines of bounded length."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import TextIO

MAX_LINE = 2_000_000
_BLOCK = 64_000
TOO_LONG = "longer than the limit of 2 MB a line"
UNDECODABLE = "has bytes that are not text in the file's encoding; save the file as UTF-8"

has_undecodable = re.compile("[\udc80-\udcff]").search
"""Files are decoded with `surrogateescape`, so that a bad byte spoils only its own row."""


type Read = Callable[[int], bytes]
"""Reads about that many more bytes of a file."""


def as_utf8(file: TextIO) -> Read:
    return lambda size: file.read(size).encode(errors="surrogatepass")


def numbered_lines(file: TextIO) -> Iterator[tuple[int, str | None]]:
    """Lines without their ends. None stands for one over the limit."""
    for number, line in enumerate(chain.from_iterable(blocks_of_lines(as_utf8(file))), 1):
        yield number, None if line is None else line.decode(errors="surrogatepass").rstrip("\n")


def blocks_of_lines(read: Read) -> Iterator[Sequence[bytes | None]]:
    """Lines with their ends. None stands for one over the limit, which is never held whole."""
    last, is_too_long = b"", False
    while block := read(_BLOCK + len(last) // 5):
        # The last line waits for the next block, which may hold more of it, or of its end.
        *lines, last = (last + block).splitlines(keepends=True)
        if lines:
            yield [None if is_too_long or _is_too_long(lines[0]) else lines[0], *lines[1:]]
            is_too_long = False
        if is_too_long or _is_too_long(last):
            last, is_too_long = last[-1:], True
    if last:
        yield [None if is_too_long else last]


def _is_too_long(line: bytes) -> bool:
    return len(line.rstrip(b"\r\n")) > MAX_LINE


def size_of(text: str) -> int:
    return len(text.encode(errors="replace"))
