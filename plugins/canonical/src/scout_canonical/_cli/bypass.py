"""Keeps `project accept` from going around an active task."""

from functools import wraps
from typing import Any

import click

from scout_core import ScoutError, Workspace

from .. import TASK


def refuse_while_active(command: click.Command) -> None:
    accept: Any = command.callback

    @wraps(accept)
    def guarded(**options: Any) -> Any:
        from scout_paa.api import position_for

        workspace: Workspace = click.get_current_context().obj
        position = position_for(workspace, TASK, options["project"])
        if position.enforced and position.effective != "manual":
            raise ScoutError(
                f"{position} is active, so a proposed fact needs both of its verdicts: "
                f"run `{workspace.command} canonical review`"
            )
        return accept(**options)

    command.callback = guarded
