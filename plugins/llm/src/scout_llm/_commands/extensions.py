"""Options added to the core's commands. Every scan imports this, so their work is imported late."""

from pathlib import Path
from typing import Any

import click


def add_dry_run(command: click.Command) -> None:
    if (scan := command.callback) is None:
        return

    def callback(dry_run: bool, **options: Any) -> Any:
        if not dry_run:
            return scan(**options)
        from .dry_run import rehearse

        return rehearse(click.get_current_context().obj, **options)

    help = "Estimate the model calls and their cost. Call no model, and store nothing."
    command.params.append(click.Option(["--dry-run"], is_flag=True, help=help))
    command.callback = callback


def add_from_readme(command: click.Command) -> None:
    if (add := command.callback) is None:
        return

    def callback(readme: Path | None, no_model: bool, **keys: Any) -> Any:
        if readme is None:
            return add(**keys)
        from .propose import add_proposed

        return add_proposed(click.get_current_context().obj, readme, keys, add, no_model=no_model)

    command.params += [
        click.Option(
            ["--from", "readme"],
            metavar="README",
            type=click.Path(exists=True, dir_okay=False, path_type=Path),
            help="Propose a description, keywords and facts from this Markdown or text file.",
        ),
        click.Option(
            ["--no-model"],
            is_flag=True,
            help="With --from, take sentences as they stand, even if a model is configured.",
        ),
    ]
    command.callback = callback
