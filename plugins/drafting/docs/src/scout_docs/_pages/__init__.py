"""Passages on the inbox's cards, and the state of the docs on a project's page."""

from collections.abc import Sequence

from flask import Blueprint, flash, redirect, render_template, request, url_for
from werkzeug import Response

from scout_core import Dossier, Evaluation, ScoutError
from scout_web import Page, Panel
from scout_web.api import current_workspace, find_dossier

from .._answering import suggestions
from .._citations import confirm, outdated
from .._records import outlook
from .._status import statuses

pages = Blueprint(
    "docs", __name__, "static", static_url_path="/docs/static", template_folder="templates"
)


@pages.post("/docs/<project>/confirm")
def still_true(project: str) -> Response:
    fact = request.form["fact"]
    try:
        confirm(current_workspace(), find_dossier(project).project, fact)
        flash(f"Confirmed the fact {fact}.")
    except ScoutError as refusal:
        flash(str(refusal), "error")
    return redirect(url_for("projects.show", project=project), 303)


def _passages(evaluations: Sequence[Evaluation]) -> dict[int, str]:
    found = suggestions(current_workspace(), evaluations)
    return {
        id: render_template("docs/passages.html", answer=each, outlook=outlook(each))
        for id, each in found.items()
    }


def _state(dossier: Dossier) -> str:
    workspace = current_workspace()
    return render_template(
        "docs/state.html",
        dossier=dossier,
        statuses=statuses(workspace, dossier),
        outdated=outdated(workspace, dossier),
    )


PAGES = [Page(pages)]
PANELS = [
    Panel("card", _passages, files=("/docs/static/docs.css",)),
    Panel("project", _state, order=40),
]
