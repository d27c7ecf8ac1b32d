"""Output that is safe for a terminal, and progress for long work."""

import json
import logging
import re
import shutil
import sys
import textwrap
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

log = logging.getLogger("scout")
log.addHandler(logging.NullHandler())  # As a library, Scout prints nothing.

# Control characters but for tab and newline, and the marks that reorder the text around them.
_ACTIVE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_SECONDS_BETWEEN_LINES = 10
_LONGEST_FIELD = 1500


def printable(text: str) -> str:
    """Spell out, as `\\x1b`, each character that would act on a screen rather than show on it."""
    return _ACTIVE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def say(text: str = "") -> None:
    """Print text to standard output, whoever wrote it."""
    click.echo(printable(text))


def say_field(label: str, text: str, *, whole: bool = False) -> None:
    """Print part of an evaluation beside its label, cut short unless it is wanted `whole`.

    It is indented, so that no line of a post can be mistaken for Scout's own.
    """
    if not whole and len(text) > _LONGEST_FIELD:
        text = f"{text[:_LONGEST_FIELD]}… (`scout why` has the rest)"
    width = max(20, min(100, shutil.get_terminal_size().columns - 13))
    for paragraph in printable(text).splitlines():
        for line in textwrap.wrap(paragraph, width, break_on_hyphens=False):
            say(f"  {label:<9} {line}")
            label = ""


def say_json(value: object) -> None:
    click.echo(json.dumps(value))


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


class _Log(logging.Handler):
    as_json = False

    def emit(self, record: logging.LogRecord) -> None:
        level, text = record.levelname.lower(), self.format(record)
        if self.as_json:
            when = time.strftime(f"%FT%T.{record.msecs:03.0f}Z", time.gmtime(record.created))
            line = json.dumps(
                {"time": when, "level": level, "logger": record.name, "message": text}
            )
        else:
            line = printable(f"{level}: {text}" if record.levelno > logging.INFO else text)
        # Not click.echo: a progress bar swaps `sys.stderr`, to keep lines above itself.
        sys.stderr.write(line + "\n")


def start_logging(*, as_json: bool, debug: bool) -> None:
    """Send Scout's log, and libraries' warnings, to standard error."""
    _Log.as_json = as_json
    log.handlers, log.propagate = [_Log()], False
    log.setLevel(logging.DEBUG if debug else logging.INFO)
    logging.lastResort = _Log(logging.WARNING)


@contextmanager
def progress(description: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Show progress on standard error: a bar on a terminal, else an occasional line.

    Yields the function that advances it.
    """
    is_command = any(isinstance(handler, _Log) for handler in log.handlers)
    if _Log.as_json or not (is_command and sys.stderr.isatty()):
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
