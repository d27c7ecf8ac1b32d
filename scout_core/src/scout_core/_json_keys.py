"""Refuses JSON that gives a key twice."""

from collections.abc import Iterable
from typing import Any


def unique_keys(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """An `object_pairs_hook` for `json.loads`, which raises `ValueError` for a repeated key.

    Readers disagree on which of two values counts, so another might act on the one not checked.
    """
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"the key {key[:60]!r} is given twice")
        found[key] = value
    return found
