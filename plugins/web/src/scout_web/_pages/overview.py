"""Volume, precision and cost over time, and the health of each source."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from flask import Blueprint, abort, render_template, request
from peewee import SQL, fn

from scout_core import Status, kinds
from scout_grading.api import Figures, Rate, figures
from scout_store_sql.api import Database
from scout_store_sql.api import tables as core

from .._charts import bars, intervals
from .._desk import Desk, current_desk

pages = Blueprint("overview", __name__, url_prefix="/overview")

_SPANS = (7, 30, 90)


@pages.get("")
def index() -> str:
    desk = current_desk()
    if (span := request.args.get("days", 30, int)) not in _SPANS:
        abort(400, f"days: expected one of {', '.join(map(str, _SPANS))}")
    today = desk.workspace.now().astimezone(UTC).date()
    days = [today - timedelta(days=back) for back in reversed(range(span))]
    start = datetime.combine(days[0], time(), UTC)
    counts = _volume(desk.store.db, start)
    graded: dict[date, list[Figures]] = defaultdict(list)
    for project in figures(desk.workspace, period="day"):
        for day in project.periods.keys() & days:
            graded[day].append(project.periods[day])
    rates = {day: _sum([each.precision for each in some]) for day, some in graded.items()}
    shares = {
        day: (rate.interval[0], rate.value, rate.interval[1], _told(rate))
        for day, rate in rates.items()
        if rate.value is not None
    }
    whole = [each for some in graded.values() for each in some]
    relevant = {"With a draft": counts["drafted"], "With no draft": counts["undrafted"]}
    return render_template(
        "overview.html",
        span=span,
        spans=_SPANS,
        totals={name: by_day.total() for name, by_day in counts.items()},
        relevant=bars(days, relevant, _whole),
        judged=bars(days, {"Judged": counts["judged"]}, _whole),
        precision=intervals(days, "Precision", shares),
        overall_precision=_sum([each.precision for each in whole]),
        drafts_accepted=_sum([each.drafts_accepted for each in whole]),
        **_cost(desk, days, start),
        **_health(desk),
    )


def _volume(db: Database, start: datetime) -> dict[str, Counter[date]]:
    """By day, how many posts were judged, counting once for each project, and with what result."""
    table, pruned = core.Candidates, core.PrunedCounts
    stored = table.select(fn.SUBSTR(table.found_at, 1, 10), table.status, fn.COUNT(table.id))
    # Both values are named so that the index by day, which begins with them, can be used.
    stored = stored.where(
        table.relevant.in_([True, False]), table.found_at >= start, table.status.is_null(False)
    )
    gone = pruned.select(pruned.day, pruned.status, pruned.count)
    counts = {name: Counter[date]() for name in ("judged", "drafted", "undrafted")}
    for found, name, number in [
        *db.rows(stored.group_by(SQL("1"), SQL("2"))),
        *db.rows(gone.where(pruned.day >= f"{start:%Y-%m-%d}")),
    ]:
        day, status = date.fromisoformat(str(found)[:10]), Status(name)
        counts["judged"][day] += number
        if status.relevant:
            counts["drafted" if status.passed_gates else "undrafted"][day] += number
    return counts


def _cost(desk: Desk, days: Sequence[date], start: datetime) -> dict[str, Any]:
    if not desk.has(kinds.JUDGE, "llm"):
        return {}
    from scout_llm.api import usage

    daily = usage(desk.workspace, by="day", since=start)
    spent = {date.fromisoformat(str(each.group)): each.known_usd for each in daily}
    return {
        "cost": bars(days, {"Spent": spent}, _dollars, least=0.002),
        "spent": _dollars(sum(spent.values())),
        "calls": sum(each.calls for each in daily),
        "unpriced": any(each.usd is None for each in daily),
    }


def _health(desk: Desk) -> dict[str, Any]:
    if not desk.has(kinds.COMMAND, "watch"):
        return {}
    from scout_live.api import source_health

    return {"sources": source_health(desk.workspace)}


def _sum(rates: Sequence[Rate]) -> Rate:
    return Rate(sum(each.hits for each in rates), sum(each.total for each in rates))


def _told(rate: Rate) -> str:
    return f"{rate.value:.0%} ({rate.hits:,} of {rate.total:,})"


def _whole(amount: float) -> str:
    return f"{amount:,.0f}"


def _dollars(amount: float) -> str:
    return f"${amount:,.{4 if 0 < amount < 0.01 else 2}f}"
