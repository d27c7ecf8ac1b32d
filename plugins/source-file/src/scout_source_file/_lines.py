"""Numbered lines of bounded length."""

import re
from collections.abc import Iterator
from functools import partial
from typing import TextIO

MAX_LINE = 2_000_000
TOO_LONG = "longer than the limit of 2 MB a line"
UNDECODABLE = "has bytes that are not text in the file's encoding; save the file as UTF-8"

has_undecodable = re.compile("[\udc80-\udcff]").search
"""Files are decoded with `surrogateescape`, so that a bad byte spoils only its own row."""


def numbered_lines(file: TextIO) -> Iterator[tuple[int, str | None]]:
    """None stands for a line over the limit, which is never held whole."""
    pieces = iter(partial(file.readline, MAX_LINE + 1), "")
    for number, line in enumerate(pieces, 1):
        if len(line) <= MAX_LINE // 4 or size_of(line.removesuffix("\n")) <= MAX_LINE:
            yield number, line
            continue
        yield number, None
        while not line.endswith("\n"):
            line = next(pieces, "\n")


def size_of(text: str) -> int:
    return len(text.encode(errors="replace"))
