"""Asks for keys, and for the cause of a failure."""

import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

import click

from scout_core import printable, say

from .._contract import Detail, Dimension, causal_form

ENTER = "\n"


def read_key(keys: Collection[str]) -> str:
    """Wait for one of these keys. Raises `EOFError` at the end of the input."""
    while key := click.getchar() if sys.stdin.isatty() else sys.stdin.read(1):
        if (key := key.lower().replace("\r", ENTER)) in keys:
            return key
    raise EOFError


def read_line(question: str, *, required: bool = True, start: str = "") -> str:
    while True:
        with _prefilled(start):
            answer = input(f"  {question} ").strip()
        if answer or not required:
            return answer


@contextmanager
def _prefilled(text: str) -> Iterator[None]:
    if sys.platform == "win32":  # It has no readline.
        yield
        return
    import readline

    readline.set_startup_hook(lambda: readline.insert_text(" ".join(printable(text).split())))
    try:
        yield
    finally:
        readline.set_startup_hook()


def ask_dimensions(otherwise: str = "") -> list[Dimension] | None:
    """The chosen dimensions, or None to go back. `otherwise` says what choosing none means."""
    menu = {str(number): each for number, each in enumerate(causal_form(), 1)}
    for key, dimension in menu.items():
        say(f"  [{key}] {dimension.title}")
    none = f" (alone: {otherwise})" if otherwise else ""
    say(f"  What went wrong? Press numbers, then Enter{none}. [b] back")
    chosen: list[Dimension] = []
    while (key := read_key([*menu, "b", *([ENTER] if chosen or otherwise else [])])) != ENTER:
        if key == "b":
            return None
        if menu[key] in chosen:
            chosen.remove(menu[key])
        else:
            chosen.append(menu[key])
        say(f"  > {', '.join(each.title for each in chosen) or 'none'}")
    return chosen


def ask_cause(
    dimensions: Collection[Dimension], posture: str | None, correction: str | None = None
) -> dict[str, Any]:
    """All the fields of a failed grade but its `relevance_judgment`."""
    details: dict[str, str] = {}
    for detail in (detail for dimension in dimensions for detail in dimension.details):
        if detail.when.items() <= details.items():
            details[detail.name] = _ask(detail, posture)
    required = not (details or correction)
    note = read_line("What was wrong?" if required else "A note, or Enter:", required=required)
    return {
        "action_judgment": "fail",
        "dimensions": [each.name for each in dimensions],
        "failure_note": note or None,
        "edited_text": correction,
        **details,
    }


def _ask(detail: Detail, posture: str | None) -> str:
    if not detail.choices:
        return read_line(detail.title)
    choices = (choice for choice in detail.choices if choice != posture)
    menu = {str(number): choice for number, choice in enumerate(choices, 1)}
    say(f"  {detail.title} " + "  ".join(f"[{key}] {choice}" for key, choice in menu.items()))
    return menu[read_key(menu)]
