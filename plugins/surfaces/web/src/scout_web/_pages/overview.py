"""Whether Scout is getting better at each project, and how much it has found by day."""

from collections import Counter
from datetime import UTC, date, datetime, time, timedelta

from flask import Blueprint, abort, render_template, request

from scout_store_sql.api import counts_by_day

from .._charts import render_chart
from .._progress import progress
from .._site import current_site

pages = Blueprint("overview", __name__, url_prefix="/overview")

_SPANS = (7, 30, 90)


@pages.get("")
def index() -> str:
    site = current_site()
    if (span := request.args.get("days", 30, int)) not in _SPANS:
        abort(400, f"days: expected one of {', '.join(map(str, _SPANS))}")
    today = site.workspace.now().astimezone(UTC).date()
    days = [today - timedelta(days=back) for back in reversed(range(span))]
    start = datetime.combine(days[0], time(), UTC)
    judged, drafted, undrafted = Counter[date](), Counter[date](), Counter[date]()
    for (day, status), count in counts_by_day(site.store, start).items():
        judged[day] += count
        if status.relevant:
            (drafted if status.passed_gates else undrafted)[day] += count
    relevant = {"With a draft": drafted, "With no draft": undrafted}
    nothing, in_all = "None in this period.", f"{judged.total():,}, once for each project"
    return render_template(
        "overview.html",
        span=span,
        spans=_SPANS,
        days=days,
        projects=list(progress(site.workspace, site.dossiers.by_project, start)),
        charts=[
            render_chart("Relevant posts", days, relevant, nothing=nothing),
            render_chart("Posts judged", days, {"Judged": judged}, nothing=nothing, note=in_all),
        ],
    )
