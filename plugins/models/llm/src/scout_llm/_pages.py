"""What models have cost, on the web UI's Overview."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, time

from scout_core import plural
from scout_web import Panel
from scout_web.api import current_workspace, render_chart

from .api import usage


def _cost(days: Sequence[date]) -> str:
    daily = usage(current_workspace(), by="day", since=datetime.combine(days[0], time(), UTC))
    if not (calls := sum(each.calls for each in daily)):
        return ""
    spent = {date.fromisoformat(str(each.group)): each.known_usd for each in daily}
    note = f"{_dollars(sum(spent.values()))} for {plural(calls, 'model call')}"
    unpriced = any(each.usd is None for each in daily)
    return render_chart(
        "Cost",
        days,
        {"Spent": spent},
        nothing="No model has a price in scout.yaml." if unpriced else "Nothing was spent.",
        note=f"{note}, some with no price" if unpriced else note,
        words=_dollars,
        least=0.002,
    )


def _dollars(amount: float) -> str:
    return f"${amount:,.{4 if 0 < amount < 0.01 else 2}f}"


PANELS = [Panel("overview", _cost, order=150)]
