"""Asks a component about a batch, so that a crash fails only the items that cause it."""

from collections.abc import Callable, Sequence
from typing import Any

from .._errors import ScoutError
from .._records.verdicts import Failed
from .._terminal import log


def answers[T](ask: Callable[[Sequence[T]], Sequence[Any]], items: Sequence[T]) -> list[Any]:
    """Get an answer for each item. A batch that crashes is halved to find the items at fault."""
    if not items:
        return []
    try:
        return [answer for _, answer in zip(items, ask(items), strict=True)]
    except ScoutError:
        raise
    except Exception as error:
        if len(items) == 1:
            return [Failed(reason=crashed(error))]
    half = len(items) // 2
    return answers(ask, items[:half]) + answers(ask, items[half:])


def crashed(error: Exception) -> str:
    log.debug("a plugin crashed", exc_info=error)
    return f"It crashed: {error!r}."
