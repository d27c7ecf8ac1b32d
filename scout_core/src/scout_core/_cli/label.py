"""`scout label`."""

import click

from .._labels import correct_label
from .._terminal import say, say_json
from .._workspace import Workspace
from .options import json_option, pass_workspace


@click.command()
@click.argument("id", type=click.IntRange(1, 2**63 - 1))
@click.argument("name")
@click.argument("value", required=False)
@click.option("--undo", is_flag=True, help="Take a correction back. Give no VALUE with this.")
@json_option
@pass_workspace
def label(
    workspace: Workspace, id: int, name: str, value: str | None, undo: bool, as_json: bool
) -> None:
    """Correct one of an evaluation's labels, as in `scout label 12 intent problem`.

    The correction stays with the post and project, and `rescore` does not overwrite it.
    """
    if undo == (value is not None):
        raise click.UsageError("give either a VALUE or --undo")
    evaluation = correct_label(workspace, id, name, value)
    if as_json:
        say_json(evaluation.row())
    else:
        labels = ", ".join(map(": ".join, evaluation.labels.items()))
        say(f"Evaluation {id} now has {labels or 'no labels'}.")
