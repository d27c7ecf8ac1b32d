"""`scout watch`."""

import _thread
import os
import signal
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

import click

from scout_core import (
    ConfigError,
    Workspace,
    json_option,
    log,
    pass_workspace,
    plural,
    say,
    say_json,
)

from ._watch import Watch

_SHUTDOWN_SECONDS = 20


@click.command()
@click.option("--evaluator", metavar="NAME", help="The judge of relevance, for this watch.")
@json_option
@pass_workspace
def watch(workspace: Workspace, evaluator: str | None, as_json: bool) -> None:
    """Scan for ever: streams stay open, and polled sources keep their own intervals.

    Edits to the dossiers, and to the sources in scout.yaml, are picked up. Ctrl-C or SIGTERM stops
    it, and the next watch or scan goes on from there. It prints the counts of each scan.
    """
    workspace.require()
    if not workspace.config.sources:
        raise ConfigError(
            f"there is no source to watch. Add one with `{workspace.command} source add`."
        )
    if evaluator:
        workspace.override(relevance=evaluator)

    def report(counts: Mapping[str, int]) -> None:
        try:
            show(counts)
        except BrokenPipeError:  # Its reader has gone, as after `scout watch | head -1`.
            running.stop.set()
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

    def show(counts: Mapping[str, int]) -> None:
        if as_json:
            say_json(counts)
        elif counts["read"] or counts.get("judged"):
            failed = f" {counts['failed']:,} failed." if counts["failed"] else ""
            drafts = counts["surfaced"] + counts.get("pending", 0)
            say(
                f"{workspace.now():%F %T} UTC  Read {plural(counts['read'], 'post')}: "
                f"{counts['new']:,} new. {counts['relevant']:,} relevant, "
                f"{drafts:,} with a draft.{failed}"
            )

    running = Watch(workspace, report)
    with suppress(KeyboardInterrupt), _stopped_by_signals(running.stop):
        running.run()
    log.info("Stopped.")


@contextmanager
def _stopped_by_signals(stop: threading.Event) -> Iterator[None]:
    """The first signal lets the current work finish. A second, or a long wait, interrupts it."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    deadline = threading.Timer(_SHUTDOWN_SECONDS, _thread.interrupt_main)

    def handle(*_: object) -> None:
        if stop.is_set():
            raise KeyboardInterrupt
        stop.set()
        deadline.start()

    before = {each: signal.signal(each, handle) for each in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        deadline.cancel()
        for each, handler in before.items():
            signal.signal(each, handler)
