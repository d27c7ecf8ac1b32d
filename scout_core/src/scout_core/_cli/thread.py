"""`scout thread`."""

import textwrap

import click

from .._records.rows import Row
from .._terminal import printable, say, say_json
from .._workspace import Workspace
from .options import json_option, pass_workspace


@click.command()
@click.argument("id", type=click.IntRange(1, 2**63 - 1))
@json_option
@pass_workspace
def thread(workspace: Workspace, id: int, as_json: bool) -> None:
    """Show the stored posts of an evaluation's thread, in order, with the team's replies."""
    for row in workspace.thread(id):
        if as_json:
            say_json(dict(row))
        else:
            say(f"{_heading(row)}\n{textwrap.indent(printable(row.text.strip()), '    ')}\n")


def _heading(row: Row) -> str:
    evaluation, post = row.evaluation, row.evaluation.post
    parts = [
        f"{evaluation.id}  {post.author}",
        f"{post.created_at:%Y-%m-%d %H:%M %Z}" if post.created_at else "",
        "team" if evaluation.dossier.is_from_team(post) else "",
        "answered" if evaluation.answered else "",
        "" if row.urgency is None else "needs a reply",
        row.attribution,
    ]
    return " ".join(printable(" · ".join(filter(None, parts))).split())
