"""The health of each source, on the web UI's Overview."""

from flask import Blueprint, render_template

from scout_web import Page, Panel
from scout_web.api import current_workspace

from .._health import source_health


def _sources(_: object) -> str:
    return render_template("live/sources.html", sources=source_health(current_workspace()))


PAGES = [Page(Blueprint("live", __name__, template_folder="templates"))]
PANELS = [Panel("overview", _sources, order=200)]
