"""Asks for keys, and for the cause of a failure."""

import shutil
import sys
from collections.abc import Collection, Iterator, Mapping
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


def show_keys(keys: Mapping[str, str], indent: str = "") -> None:
    """Print the keys, wrapping lines so that each key stays beside its meaning."""
    width, line = shutil.get_terminal_size().columns, indent
    for entry in (f"[{key}] {meaning}" for key, meaning in keys.items()):
        if line != indent and len(line + entry) > width:
            say(line.rstrip())
            line = indent
        line += f"{entry}  "
    say(line.rstrip())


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

    readline.set_startup_hook(lambda: readline.insert_text(printable(text)))
    try:
        yield
    finally:
        readline.set_startup_hook()


def ask_dimensions(otherwise: str = "") -> list[Dimension] | None:
    """Ask which dimensions failed, or return None to go back. `otherwise` labels an empty
    choice."""
    menu = {str(number): each for number, each in enumerate(causal_form(), 1)}
    for key, dimension in menu.items():
        say(f"  [{key}] {dimension.title}")
    say("  What went wrong? Press numbers, then Enter.")
    show_keys(({"Enter alone": otherwise} if otherwise else {}) | {"b": "back"}, "  ")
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
    """Ask for every field of a failed grade except its `relevance_judgment`."""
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
    say(f"  {detail.title}")
    show_keys(menu, "  ")
    answer = menu[read_key(menu)]
    say(f"  > {answer}")
    return answer
