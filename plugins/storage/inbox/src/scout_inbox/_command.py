"""`scout done`."""

from collections.abc import Sequence

import click

from scout_core import Workspace, operator_name, pass_workspace, plural, say

from ._inbox import inbox


@click.command()
@click.argument("ids", metavar="ID...", nargs=-1, required=True, type=click.IntRange(1, 2**63 - 1))
@click.option("--undo", is_flag=True, help="Take the mark away.")
@pass_workspace
def done(workspace: Workspace, ids: Sequence[int], undo: bool) -> None:
    """Mark posts as dealt with, so that they leave the inbox, the digest and waiting alerts."""
    evaluations = [workspace.evaluation(id) for id in dict.fromkeys(ids)]
    inbox(workspace).mark_done(evaluations, operator_name(), done=not undo)
    say(f"Marked {plural(len(evaluations), 'post')} as {'not done' if undo else 'done'}.")
