"""`scout paa`, and what its commands share. Other plugins may add commands to it."""

import json
from typing import Any

import click

from scout_core import ScoutError, printable


class _Paa(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ScoutError as error:
            if ctx.find_root().params["debug"]:
                raise
            click.echo(printable(f"paa {ctx.invoked_subcommand} error: {error}"), err=True)
            ctx.exit(error.exit_status)


@click.group(cls=_Paa)
def paa() -> None:
    """See and change how much Scout may do by itself.

    Each task holds a position (manual, hitl, hotl or autonomous), which only a motion backed by
    evidence can move. Start with `scout paa status`.
    """


def emit(document: object, one_line: bool) -> None:
    click.echo(json.dumps(document, indent=None if one_line else 2, sort_keys=True))


one_line_option = click.option("--json", "one_line", is_flag=True, help="Print it on one line.")
scope_option = click.option("--scope", metavar="P", help="The project, if the task has scopes.")
actor_option = click.option(
    "--actor", metavar="NAME", help="The name to record. [default: SCOUT_PAA_ACTOR, or your login]"
)
