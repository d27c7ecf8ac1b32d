"""The web UI's page for grading the audit's sample, and what a project's page says of the audit."""

from flask import Blueprint, render_template, request

from scout_core import Dossier
from scout_web import Page, Panel
from scout_web.api import current_workspace, render_cards

from .._audit import drawn_sample, unreadiness

_MOST_CARDS = 50

pages = Blueprint("phase1", __name__, template_folder="templates")


@pages.get("/autonomy/sample")
def sample() -> str:
    workspace = current_workspace()
    drawn = drawn_sample(workspace, scope=request.args.get("scope"))
    ids = [each.evaluation_id for each in drawn if not each.grade]
    cards = ids and render_cards(workspace.store.evaluations(ids[:_MOST_CARDS]))
    return render_template("phase1/sample.html", cards=cards, drawn=len(drawn))


def _readiness(dossier: Dossier) -> str:
    return render_template("phase1/readiness.html", lacks=unreadiness(current_workspace(), dossier))


PAGES = [Page(pages)]
PANELS = [Panel("project_aside", _readiness, order=200)]
