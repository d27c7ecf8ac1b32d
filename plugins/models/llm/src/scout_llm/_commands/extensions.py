"""Adds `--dry-run` to `scout scan`. Every scan imports this, so its work is imported late."""

from typing import Any

import click


def add_dry_run(command: click.Command) -> None:
    if (scan := command.callback) is None:
        return

    def callback(dry_run: bool, **options: Any) -> Any:
        if not dry_run:
            return scan(**options)
        from .dry_run import estimate_scan

        return estimate_scan(click.get_current_context().obj, **options)

    help = "Estimate the model calls and their cost. Call no model, and store nothing."
    command.params.append(click.Option(["--dry-run"], is_flag=True, help=help))
    command.callback = callback
