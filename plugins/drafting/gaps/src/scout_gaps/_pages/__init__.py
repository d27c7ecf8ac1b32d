"""A project's unanswered questions, on its page in the web UI."""

from flask import Blueprint, render_template

from scout_core import Dossier
from scout_web import Page, Panel
from scout_web.api import current_workspace

from ..api import gaps


def _unanswered(dossier: Dossier) -> str:
    return render_template("gaps/panel.html", gaps=gaps(current_workspace(), dossier.project))


PAGES = [Page(Blueprint("gaps", __name__, template_folder="templates"))]
PANELS = [Panel("project", _unanswered, order=50)]
