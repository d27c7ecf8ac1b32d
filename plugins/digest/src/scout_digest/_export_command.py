"""`scout export`."""

import codecs
import csv
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import IO, Any

import click

from scout_core import Moment, Query, Status, Workspace, pass_workspace, printable

from ._output import open_output, output_option

COLUMNS = (
    "id", "project", "platform", "post_id", "author", "text", "url", "created_at", "score",
    "relevant", "status", "draft", "facts", "reason_codes", "keywords", "edited", "answered",
)  # fmt: skip

_FORMULA = re.compile(r"[\t\n]|\s*[-+=@－＋＝＠]")


@click.command()
@click.option(
    "--format",
    "name",
    type=click.Choice(["csv", "jsonl"]),
    help="[default: jsonl if --output ends so, else csv]",
)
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
    "--since",
    metavar="T",
    type=Moment(),
    help="Only posts found since this date or time (UTC unless it says), or age such as 7d.",
)
@click.option("--limit", metavar="N", type=click.IntRange(min=0), help="At most this many.")
@output_option
@pass_workspace
def export(
    workspace: Workspace,
    name: str | None,
    project: str | None,
    everything: bool,
    statuses: Sequence[str],
    since: datetime | None,
    limit: int | None,
    output: Path,
) -> None:
    """Write the latest evaluation of each post and project, best first.

    The rows are those of `scout list --json`. JSON Lines keeps text exact. CSV is made safe for a
    spreadsheet: text that would be a formula gets a leading apostrophe.
    """
    store = workspace.store
    if project and not any(store.latest(Query(project=project, relevant_only=False, limit=1))):
        workspace.dossier(project)  # A misspelt name is an error, not an empty file.
    query = Query(
        project=project,
        statuses=[Status(status) for status in statuses],
        relevant_only=not (everything or statuses),
        since=since,
        limit=limit,
    )
    write = _write_jsonl if (name or output.suffix[1:].lower()) == "jsonl" else _write_csv
    with open_output(output) as file:
        write((evaluation.row() for evaluation in store.latest(query)), file)


def _write_jsonl(rows: Iterable[Mapping[str, Any]], file: IO[bytes]) -> None:
    file.writelines(f"{json.dumps(row)}\n".encode() for row in rows)


def _write_csv(rows: Iterable[Mapping[str, Any]], file: IO[bytes]) -> None:
    writer = csv.writer(codecs.getwriter("utf-8")(file))
    writer.writerow(COLUMNS)
    writer.writerows([_cell(row[column]) for column in COLUMNS] for row in rows)


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return json.dumps(value)
    if isinstance(value, list):
        value = ", ".join(value)
    if isinstance(value, str):
        value = printable(value)
        return f"'{value}" if _FORMULA.match(value) else value
    return value
