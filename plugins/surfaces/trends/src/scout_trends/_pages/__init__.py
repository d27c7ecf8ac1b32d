"""What is changing for each project, on the web UI's Overview."""

from collections.abc import Sequence
from datetime import date

from flask import Blueprint, render_template

from scout_store_sql.api import sql_store
from scout_web import Page, Panel
from scout_web.api import current_workspace

from .._trends import trends_of
from .._wording import difference, share


def _changes(days: Sequence[date]) -> str:
    workspace = current_workspace()
    dossiers = sql_store(workspace).dossiers()  # As scanned, since a file may be half edited.
    found = [trends_of(workspace, dossiers[name], len(days)) for name in sorted(dossiers)]
    words = {"difference": difference, "share": share}
    return render_template("trends/panel.html", projects=found, days=len(days), **words)


PAGES = [Page(Blueprint("trends", __name__, template_folder="templates"))]
PANELS = [Panel("overview", _changes, order=10)]
