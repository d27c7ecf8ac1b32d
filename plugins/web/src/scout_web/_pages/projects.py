"""Each project: its dossier, its readiness, what it leaves unanswered, and a keyword preview."""

from typing import Any

from flask import Blueprint, abort, render_template, request

from scout_core import Check, Dossier, Query, ScoutError, kinds
from scout_grading.api import figures
from scout_grading.internal import offered_phrasings

from .._desk import Desk, current_desk
from .._preview import LISTS, MOST_POSTS, preview, with_lists
from .._readiness import readiness

pages = Blueprint("projects", __name__, url_prefix="/projects")


@pages.get("")
def index() -> str:
    desk = current_desk()
    graded = {each.project: each.overall for each in figures(desk.workspace)}
    projects = [
        (dossier, desk.store.count(Query(project=name)), graded.get(name))
        for name, dossier in desk.dossiers.by_project.items()
    ]
    return render_template("projects.html", projects=projects)


@pages.get("/<project>")
def show(project: str) -> str:
    desk, dossier = current_desk(), _dossier(project)
    graded = sum(each.overall.graded for each in figures(desk.workspace, project))
    return render_template(
        "project.html",
        dossier=dossier,
        checks=[*readiness(dossier, graded), *_for_the_audit(desk, dossier)],
        phrasings=[] if desk.dossiers.problem else offered_phrasings(desk.workspace, project),
        **_unanswered(desk, project),
    )


def _for_the_audit(desk: Desk, dossier: Dossier) -> list[Check]:
    if not desk.has(kinds.COMMAND, "phase1"):
        return []
    from scout_phase1.api import unreadiness

    if wanting := unreadiness(desk.workspace, dossier):
        return [Check("The audit", "warning", " ".join(wanting))]
    return [Check("The audit", "ok", "The dossier is large and recent enough.")]


def _unanswered(desk: Desk, project: str) -> dict[str, Any]:
    if not desk.has(kinds.COMMAND, "gaps"):
        return {}
    from scout_canonical.api import gaps

    try:
        return {"gaps": gaps(desk.workspace, project)}
    except ScoutError as error:  # Grouping may need a model, which the rest of the page does not.
        return {"gaps": [], "no_gaps_because": str(error)}


@pages.get("/<project>/keywords")
def keywords(project: str) -> str:
    dossier = _dossier(project)
    changed = with_lists(dossier, request.args)
    asked = any(name in request.args for name in LISTS)
    return render_template(
        "keywords.html",
        dossier=dossier,
        changed=changed,
        preview=preview(current_desk(), dossier, changed) if asked else None,
        most_posts=MOST_POSTS,
    )


def _dossier(project: str) -> Dossier:
    if not (dossier := current_desk().dossiers.by_project.get(project)):
        abort(404, "There is no such project. Its dossier may have been removed.")
    return dossier
