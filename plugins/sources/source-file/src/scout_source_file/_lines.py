"""Numbered lines of bounded length."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TextIO

MAX_LINE = 2_000_000
_BLOCK = 32_000
TOO_LONG = "longer than the limit of 2 MB a line"
UNDECODABLE = "has bytes that are not text in the file's encoding; save the file as UTF-8"

has_undecodable = re.compile("[\udc80-\udcff]").search
"""Files are decoded with `surrogateescape`, so that a bad byte spoils only its own row."""


def numbered_lines(file: TextIO) -> Iterator[tuple[int, str | None]]:
    """Lines without their ends. None stands for one over the limit, which is never held whole."""
    return enumerate(chain.from_iterable(blocks_of_lines(file)), 1)


def blocks_of_lines(file: TextIO) -> Iterator[Sequence[str | None]]:
    """The same lines, some at a time."""
    while block := file.read(_BLOCK):
        *lines, last = block.split("\n")
        yield lines
        if not last:
            continue
        last += file.readline(MAX_LINE + 1)
        if size_of(line := last.removesuffix("\n")) <= MAX_LINE:
            yield [line]
            continue
        yield [None]
        while last and not last.endswith("\n"):
            last = file.readline(MAX_LINE)


def size_of(text: str) -> int:
    return len(text.encode(errors="replace"))
