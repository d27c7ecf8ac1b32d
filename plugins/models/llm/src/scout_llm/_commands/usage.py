"""`scout usage`."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

import click
from attrs import asdict
from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from scout_core import Moment, Workspace, json_option, pass_workspace, printable, say, say_json
from scout_store_sql.api import sql_store

from .. import _calls
from .._budget import day_of, spent
from .._calls import Usage, dollars
from .._settings import Budget


@click.command()
@click.option(
    "--by",
    type=click.Choice(["day", "model", "phase", "project", "scan", "outcome"]),
    default="day",
    show_default=True,
    help="What each row adds up.",
)
@click.option("--since", type=Moment(), help="Only calls from this time on, or an age such as 7d.")
@json_option
@pass_workspace
def usage(workspace: Workspace, by: Any, since: datetime | None, as_json: bool) -> None:
    """Report model calls, tokens and cost, and what is used of today's budget."""
    [total] = _calls.usage(workspace, since=since)
    groups = _calls.usage(workspace, by="scan_id" if by == "scan" else by, since=since)
    today = spent(sql_store(workspace).db, day_of(workspace.now()))
    limits = asdict(workspace.section(Budget).day, filter=lambda _, limit: limit is not None)
    if as_json:
        budget = {key: {"used": getattr(today, key), "limit": limits[key]} for key in limits}
        sums = asdict(total, filter=lambda field, _: field.name != "group")
        say_json({**sums, "by": by, "groups": list(map(asdict, groups)), "budget_today": budget})
        return
    if total.calls:
        headings = [by, "calls", "failed", "tokens in", "of them cached", "tokens out", "cost"]
        show_table(headings, [*(_row(g.group or "-", g) for g in groups), _row("total", total)])
    else:
        say("No model has been called" + (" in that time." if since else "."))
    if total.usd is None:
        say("A cost is unknown if model.price was not set, or the server counted no tokens.")
    for key, limit in limits.items():
        used = getattr(today, key)
        amounts = map(dollars, (used, limit)) if key == "usd" else (f"{used:,}", f"{limit:,} {key}")
        say(f"Today's budget: {' of '.join(amounts)} used.")


def _row(label: object, sums: Usage) -> list[object]:
    partly_known = sums.usd is None and sums.known_usd
    cost = f"{dollars(sums.known_usd)} + unknown" if partly_known else dollars(sums.usd)
    tokens = [sums.input_tokens, sums.cached_tokens, sums.output_tokens]
    return [str(label), sums.calls, sums.failed, *tokens, cost]


def show_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    figures = (Column(heading, justify="right", overflow="fold") for heading in headings[1:])
    first = Column(headings[0], overflow="fold")
    table = Table(first, *figures, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(f"{c:,}" if isinstance(c, int) else printable(str(c))) for c in row))
    console = Console()
    if not console.is_terminal:
        console.width = 200
    console.print(table)
