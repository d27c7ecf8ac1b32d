"""Each project: its dossier, its readiness, what it leaves unanswered, and a keyword preview."""

from flask import Blueprint, render_template, request

from scout_core import Query
from scout_grading.api import figures, offered_phrasings

from .._preview import render_preview, with_lists
from .._readiness import readiness
from .._site import current_site, find_dossier

pages = Blueprint("projects", __name__, url_prefix="/projects")


@pages.get("")
def index() -> str:
    site = current_site()
    graded = {each.project: each.overall for each in figures(site.workspace)}
    projects = [
        (dossier, site.store.count(Query(project=name)), graded.get(name))
        for name, dossier in site.dossiers.by_project.items()
    ]
    return render_template("projects.html", projects=projects)


@pages.get("/<project>")
def show(project: str) -> str:
    site, dossier = current_site(), find_dossier(project)
    graded = sum(each.overall.graded for each in figures(site.workspace, project))
    return render_template(
        "project.html",
        dossier=dossier,
        checks=list(readiness(dossier, graded)),
        phrasings=[] if site.dossiers.problem else offered_phrasings(site.workspace, project),
    )


@pages.get("/<project>/keywords")
def keywords(project: str) -> str:
    dossier = find_dossier(project)
    changed = with_lists(dossier, request.args)
    return render_template(
        "keywords.html", dossier=dossier, changed=changed, preview=render_preview(changed)
    )
