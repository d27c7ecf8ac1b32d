"""`scout why`."""

import click

from .._explain import explain
from .._terminal import say, say_json
from .._workspace import Workspace
from .options import json_option, pass_workspace


@click.command()
@click.argument("id", type=click.IntRange(1, 2**63 - 1))
@json_option
@pass_workspace
def why(workspace: Workspace, id: int, as_json: bool) -> None:
    """Show each verdict on an evaluation, who gave it, and what it rested on."""
    evaluation = workspace.evaluation(id)
    sections = explain(workspace, evaluation)
    if as_json:
        told = [{"title": section.title, "lines": section.lines} for section in sections]
        say_json({**workspace.reader.rows([evaluation])[0], "sections": told})
        return
    width = max(len(label) for section in sections for label, _ in section.lines)
    for section in sections:
        say(section.title)
        for label, text in section.lines:
            # Indented, so that no line of a post can pass for one of Scout's.
            say(f"  {label:<{width}}  " + text.replace("\n", "\n" + " " * (width + 4)))
        say()
