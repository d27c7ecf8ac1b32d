"""Lets `scout web` start in an empty folder, and gives it `--watch`."""

from typing import Any, cast

import click

from scout_core import Workspace

from . import BACKGROUND


def extend(command: click.Command) -> None:
    if any(each.name == "watch" for each in command.params):
        return
    serve = cast(Any, command.callback)

    def callback(watch: bool, **options: Any) -> None:
        workspace: Workspace = click.get_current_context().obj
        if not any(workspace.root.glob("[!.]*")):
            workspace.create()
        workspace.require()
        workspace.get(BACKGROUND, "web").start(watch=watch)
        serve(**options)

    help = "Keep scanning too, as `scout watch` does."
    command.params.append(click.Option(["--watch"], is_flag=True, help=help))
    command.callback = callback
