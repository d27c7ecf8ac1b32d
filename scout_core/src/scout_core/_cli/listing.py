"""`scout list`."""

import shutil
from collections.abc import Sequence

import click

from .._records.evaluations import Evaluation
from .._records.rows import Search
from .._terminal import printable, say, say_json
from .._workspace import Workspace
from .options import json_option, pass_workspace
from .search import search_options

_ROWS_SHOWN = 20


@click.command("list")
@search_options
@click.option(
    "--limit",
    metavar="N",
    type=click.IntRange(min=0),
    help=f"At most this many. [default: {_ROWS_SHOWN}, or all with --json]",
)
@json_option
@pass_workspace
def list_(workspace: Workspace, search: Search, limit: int | None, as_json: bool) -> None:
    """List the latest evaluation of each post and project, best first."""
    reader = workspace.reader
    if as_json:
        for row in reader.find(search, limit):
            say_json(dict(row))
        return
    limit = _ROWS_SHOWN if limit is None else limit
    rows = list(reader.find(search, limit + 1))
    if not rows:
        say(_why_empty(workspace, search))
        return
    _show_table([row.evaluation for row in rows[:limit]])
    for row in rows[:limit]:
        if row.attribution:
            say(f"{row.id}: {' '.join(printable(row.attribution).split())}")
    if len(rows) > limit:
        # Counting a common word's matches would take far longer than finding the best of them.
        total = "" if search.text else f" of {reader.count(search):,}"
        say(f"Showing {limit:,}{total}. Use --limit for more.")


def _why_empty(workspace: Workspace, search: Search) -> str:
    if search == Search(view=search.view, project=search.project):
        if search.view in ("relevant", "all"):
            scan = f"{workspace.command} scan"
            return f"Nothing to list. Run `{scan}`, or add --all for dropped posts."
        empty = f"Nothing to list: no post is in the view {search.view}."
        if search.view == "reply" and _lacks_intents(workspace, search):
            return f"{empty} Some have no intent yet: run `{workspace.command} rescore`."
        return empty
    advice = " Add --all for dropped posts." if search.view == "relevant" else ""
    return f"Nothing to list: no post matches.{advice}"


def _lacks_intents(workspace: Workspace, search: Search) -> bool:
    """Posts that an earlier Scout judged have none."""
    rows = workspace.reader.find(Search(view="open", project=search.project), _ROWS_SHOWN)
    return any(not row.evaluation.intent for row in rows)


def _show_table(evaluations: Sequence[Evaluation]) -> None:
    from rich.cells import cell_len, set_cell_size

    rows = [("ID", "SCORE", "STATUS", "PROJECT", "POST")] + [
        (str(each.id), f"{each.score:.2f}", each.status, each.project, each.post.text[:500])
        for each in evaluations
    ]
    widths = [max(len(row[column]) for row in rows) for column in range(4)]
    room = max(30, shutil.get_terminal_size((120, 0)).columns - sum(widths) - 2 * len(widths))
    for *cells, post in rows:
        text = " ".join(printable(post).split())
        if cell_len(text) > room:
            text = set_cell_size(text, room - 1) + "…"
        say("  ".join([*map(str.ljust, cells, widths), text]))
