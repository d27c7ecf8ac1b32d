"""Each project: its dossier, its readiness, what it leaves unanswered, and a keyword preview."""

from flask import Blueprint, abort, render_template, request

from scout_core import Dossier, Query
from scout_grading.api import figures, offered_phrasings

from .._desk import current_desk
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
        checks=list(readiness(dossier, graded)),
        phrasings=[] if desk.dossiers.problem else offered_phrasings(desk.workspace, project),
    )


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
