"""Turns a page of a service's items into a batch, skipping any item that is malformed."""

from collections.abc import Callable, Iterable
from typing import Any

from scout_core import Batch, Post

MALFORMED = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
"""The errors raised by reading JSON that does not have the documented shape."""


def read_items(
    items: Iterable[Any], parse: Callable[[Any], Post | None], *, noun: str, id_key: str = "id"
) -> Batch:
    """`parse` returns None for an item to ignore, such as a bot's."""
    posts, skipped, passed_over = [], [], 0
    for item in items:
        try:
            post = parse(item)
        except MALFORMED as error:
            name = item.get(id_key) if isinstance(item, dict) else None
            problem = f"it has no {error}" if isinstance(error, KeyError) else error
            skipped.append(f"{noun} {str(name or 'without an id')[:80]}: {problem}")
            continue
        if post:
            posts.append(post)
        else:
            passed_over += 1
    return Batch(tuple(posts), passed_over=passed_over, skipped=tuple(skipped))
