"""`scout export`."""

import codecs
import csv
import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import IO, Any

import click

from scout_core import Search, Workspace, pass_workspace, printable, search_options

from ._output import open_output, output_option

COLUMNS = (
    "id", "project", "platform", "post_id", "author", "text", "url", "created_at", "score",
    "relevant", "status", "draft", "facts", "reason_codes", "keywords", "edited", "answered",
    "intent", "labels", "thread_id", "graded_relevant", "draft_failed", "correction", "done",
    "muted", "attribution", "reply_warning",
)  # fmt: skip

_FORMULA = re.compile(r"[\t\n]|\s*[-+=@－＋＝＠]")


@click.command()
@click.option(
    "--format",
    "name",
    type=click.Choice(["csv", "jsonl"]),
    help="[default: jsonl if --output ends so, else csv]",
)
@search_options
@click.option("--limit", metavar="N", type=click.IntRange(min=0), help="At most this many.")
@output_option
@pass_workspace
def export(
    workspace: Workspace, search: Search, name: str | None, limit: int | None, output: Path
) -> None:
    """Write the latest evaluation of each post and project, best first.

    The rows are those of `scout list --json`. JSON Lines keeps text exact. CSV is made safe for a
    spreadsheet: text that would be a formula gets a leading apostrophe.
    """
    write = _write_jsonl if (name or output.suffix[1:].lower()) == "jsonl" else _write_csv
    with open_output(output) as file:
        write(map(dict, workspace.reader.find(search, limit)), file)


def _write_jsonl(rows: Iterable[Mapping[str, Any]], file: IO[bytes]) -> None:
    file.writelines(f"{json.dumps(row)}\n".encode() for row in rows)


def _write_csv(rows: Iterable[Mapping[str, Any]], file: IO[bytes]) -> None:
    writer = csv.writer(codecs.getwriter("utf-8")(file))
    writer.writerow(COLUMNS)
    writer.writerows([_cell(row[column]) for column in COLUMNS] for row in rows)


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return json.dumps(value)
    if isinstance(value, dict):
        value = [f"{name}={each}" for name, each in value.items()]
    if isinstance(value, list):
        value = ", ".join(value)
    if isinstance(value, str):
        value = printable(value)
        return f"'{value}" if _FORMULA.match(value) else value
    return value
