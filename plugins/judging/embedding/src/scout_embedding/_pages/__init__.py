"""The groups of a project's keyword hits, on its page and after its first scan."""

from typing import cast, get_args

from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug import Response

from scout_core import Dossier, ScoutError
from scout_rescore.api import may_cost_money, rescore
from scout_web import Page, Panel
from scout_web.api import current_operator, current_workspace, find_dossier

pages = Blueprint(
    "senses",
    __name__,
    template_folder="templates",
    static_folder="static",
    static_url_path="/senses/static",
)


@pages.post("/projects/<project>/senses/<group_id>")
def choice(project: str, group_id: str) -> Response:
    from .._choices import Action, choose
    from .._groups import groups_of

    workspace, dossier = current_workspace(), find_dossier(project)
    if (action := request.form.get("action")) not in get_args(Action.__value__):
        abort(400, "The action must be keep, drop or undo.")
    groups = groups_of(workspace, dossier)
    try:
        choose(workspace, dossier, groups, group_id, cast(Action, action), current_operator())
    except ScoutError as error:
        abort(409, str(error))
    if not may_cost_money(workspace):  # Spending waits for the operator to ask for it.
        rescore(workspace, project=project)
    page = url_for("projects.show", project=project)
    if (request.referrer or "").startswith(request.host_url):  # The first run has this panel too.
        page = request.referrer
    return redirect(f"{page}#senses", 303)


def _panel(dossier: Dossier, *, only_ambiguous: bool = False) -> str:
    from .._groups import groups_of

    try:
        groups = groups_of(current_workspace(), dossier)
    except ScoutError as error:  # The page is of use even without the model.
        return render_template("senses/panel.html", dossier=dossier, problem=str(error))
    if only_ambiguous:
        ambiguous = {each.keyword for each in groups if not each.kept}
        groups = [each for each in groups if each.keyword in ambiguous]
    return render_template("senses/panel.html", dossier=dossier, groups=groups) if groups else ""


PAGES = [Page(pages)]
PANELS = [
    Panel(
        "project",
        _panel,
        order=20,
        files=["/senses/static/senses.css"],
        keys={"1": "Keep or drop the first group, and so on"},
    ),
    Panel("first_run", lambda dossier: _panel(dossier, only_ambiguous=True), order=20),
]
