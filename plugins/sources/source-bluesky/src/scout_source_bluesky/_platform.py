"""How long a Bluesky post may be."""

import math

import regex

from scout_core import Platform, Workspace

_GRAPHEMES = 300
_BYTES = 3000


def platform(_: Workspace) -> Platform:
    return Platform("bluesky", _GRAPHEMES, _length, "graphemes")


def _length(text: str) -> int:
    """In graphemes, unless they are so long that the limit on bytes is the one that is broken."""
    size = len(text.encode(errors="replace"))
    by_size = math.ceil(size * _GRAPHEMES / _BYTES) if size > _BYTES else 0
    return max(len(regex.findall(r"\X", text)), by_size)
