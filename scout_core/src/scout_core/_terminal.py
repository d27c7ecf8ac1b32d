"""Output that is safe for a terminal, and progress for long work."""

import json
import logging
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

log = logging.getLogger("scout")

# Control characters but for tab and newline, and the marks that reorder the text around them.
_ACTIVE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_SECONDS_BETWEEN_LINES = 10


def printable(text: str) -> str:
    """Spell out, as `\\x1b`, each character that would act on a screen rather than show on it."""
    return _ACTIVE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def say(text: str = "") -> None:
    """Print text to standard output, whoever wrote it."""
    click.echo(printable(text))


def say_json(value: object) -> None:
    click.echo(json.dumps(value))


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


class TerminalLog(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        label = f"{record.levelname.lower()}: " if record.levelno > logging.INFO else ""
        # Not click.echo: a progress bar swaps `sys.stderr`, to keep lines above itself.
        print(label + printable(self.format(record)), file=sys.stderr)


@contextmanager
def progress(description: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Show progress on standard error: a bar on a terminal, else an occasional line.

    Yields the function that advances it.
    """
    if not sys.stderr.isatty():
        yield _progress_lines(description, total)
        return
    from rich import console, markup
    from rich import progress as bars

    columns = [*bars.Progress.get_default_columns(), bars.MofNCompleteColumn()]
    screen = console.Console(stderr=True)
    with bars.Progress(*columns, console=screen, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(markup.escape(printable(description)), total=total)
        yield lambda amount: bar.advance(task, amount)


def _progress_lines(description: str, total: int | None) -> Callable[[int], None]:
    done, shown_at = 0, time.monotonic()

    def advance(amount: int) -> None:
        nonlocal done, shown_at
        done += amount
        if time.monotonic() - shown_at > _SECONDS_BETWEEN_LINES:
            shown_at = time.monotonic()
            log.info("%s: %s%s", description, f"{done:,}", f" of {total:,}" if total else "")

    return advance
