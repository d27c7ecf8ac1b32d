"""`scout list`."""

import shutil
from collections.abc import Sequence

import click

from .._records.evaluations import Evaluation, Status
from .._store import Query
from .._terminal import printable, say, say_json
from .._workspace import Workspace
from .options import json_option, pass_workspace

_ROWS_SHOWN = 20


@click.command("list")
@click.option("--project", metavar="P", help="Only this project, even if it is archived.")
@click.option("--all", "everything", is_flag=True, help="Include posts that are not relevant.")
@click.option(
    "--status",
    "statuses",
    multiple=True,
    type=click.Choice([status.value for status in Status]),
    help="Only this status. Repeat for more.",
)
@click.option(
    "--limit",
    metavar="N",
    type=click.IntRange(min=0),
    help=f"At most this many. [default: {_ROWS_SHOWN}, or all with --json]",
)
@json_option
@pass_workspace
def list_(
    workspace: Workspace,
    project: str | None,
    everything: bool,
    statuses: Sequence[str],
    limit: int | None,
    as_json: bool,
) -> None:
    """List the latest evaluation of each post and project, best first."""
    store = workspace.store
    query = Query(
        project=project,
        statuses=[Status(status) for status in statuses],
        relevant_only=not (everything or statuses),
        limit=_ROWS_SHOWN if limit is None and not as_json else limit,
    )
    if project and not any(store.latest(Query(project=project, relevant_only=False, limit=1))):
        workspace.dossier(project)  # A misspelt name is an error, not an empty list.
    if as_json:
        for evaluation in store.latest(query):
            say_json(evaluation.row())
    elif evaluations := list(store.latest(query)):
        _show_table(evaluations)
        if (total := store.count(query)) > len(evaluations):
            say(f"Showing {len(evaluations):,} of {total:,}. Use --limit for more.")
    else:
        say(f"Nothing to list. Run `{workspace.command} scan`, or add --all for dropped posts.")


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
