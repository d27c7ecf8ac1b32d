"""Adds `--distributed`. Every scan imports this, so the queue is loaded only when needed."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from scout_core import Workspace

    from ._feeder import Feeder

_ASKED = f"{__name__}.asked"


def add_option(command: click.Command) -> None:
    def note(context: click.Context, _: click.Parameter, asked: bool) -> None:
        if asked and not context.resilient_parsing:
            from ._queue import postgres_of

            postgres_of(context.obj)  # Refuse another store now, and not after fetching.
            context.meta[_ASKED] = True

    click.option(
        "--distributed",
        is_flag=True,
        expose_value=False,
        callback=note,
        help="Leave judging and drafting to `scout worker`.",
    )(command)


def feeder_for(workspace: Workspace) -> Feeder | None:
    """Return a feeder if the command line had `--distributed`, and otherwise None."""
    if (context := click.get_current_context(silent=True)) and _ASKED in context.meta:
        from ._feeder import Feeder

        return Feeder(workspace)
    return None
