"""Leads from a project's name, through its sources and a first scan, to the inbox."""

from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from scout_core import ConfigError, Dossier, ScoutError, Workspace
from scout_editor.api import edit_config, edit_dossier
from scout_live.api import source_health
from scout_web.api import current_workspace, find_dossier

from .._dossier_fields import dossier_fields, with_changes
from .._entries import Entry
from .._forms import Field, changes
from .._new_project import new_dossier
from .._sections import SOURCES
from .status import background, bar

pages = Blueprint("first_run", __name__, url_prefix="/setup")


@pages.before_app_request
def start_here() -> ResponseReturnValue | None:
    dossiers = current_workspace().root.glob("dossiers/[!.]*")
    if request.endpoint == "inbox.index" and not any(dossiers):
        return redirect(url_for("first_run.project"))
    return None


@pages.route("", methods=["GET", "POST"])
def project() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("setup/project.html")
    name, description = (request.form.get(key, "").strip() for key in ("name", "description"))
    shared = current_workspace()
    try:
        with shared.at(shared.root) as workspace:
            dossier = new_dossier(workspace, name, description, request.files.getlist("files"))
            workspace.add_dossier(dossier)
    except ScoutError as error:
        return render_template("setup/project.html", problem=str(error)), 422
    return redirect(url_for(".sources", project=dossier.project), 303)


@pages.route("/projects/<project>", methods=["GET", "POST"])
def sources(project: str) -> ResponseReturnValue:
    workspace, problem = current_workspace(), ""
    find_dossier(project)
    offers = _keyless(workspace)
    if request.method == "POST":
        try:
            chosen = [entry for offer in offers if (entry := _chosen(offer))]
            if not (chosen or workspace.config.sources):
                raise ConfigError("Choose a source, or Scout will have nothing to read.")
            edit_dossier(workspace, project, lambda d: with_changes(d, changes(_essentials(d))))
            if chosen:
                edit_config(
                    workspace, lambda config: config.setdefault("sources", []).extend(chosen)
                )
        except ScoutError as error:
            problem = str(error)
        else:
            background().ask("scan")
            return redirect(url_for(".scan", project=project), 303)
    dossier = find_dossier(project)
    page = render_template(
        "setup/sources.html",
        dossier=dossier,
        fields=_essentials(dossier),
        offers=offers,
        present=source_health(workspace),
        problem=problem,
    )
    return page, 422 if problem else 200


def _essentials(dossier: Dossier) -> list[Field]:
    return [each for each in dossier_fields(dossier) if each.name in ("description", "keywords")]


def _keyless(workspace: Workspace) -> list[Entry]:
    """The sources that can be read with no key, and with no setting but an address."""
    present = {each.plugin for each in workspace.config.sources}
    return [
        each
        for each in SOURCES.offers(workspace)
        if not each.variables
        if each.required == ["url"] or (each.plugin not in present and each.needs_no_setting)
    ]


def _chosen(offer: Entry) -> dict[str, Any] | None:
    if not (typed := request.form.get(f"source.{offer.plugin}", "").strip()):
        return None
    data = offer.data({"url": typed} if offer.required else {})
    settings, workspace = offer.changed(data), current_workspace()
    if any((s.plugin, s.url) == (offer.plugin, settings.url) for s in workspace.config.sources):
        return None
    workspace.build(SOURCES.kind, offer.plugin, settings)  # This refuses what it could not read.
    return {"plugin": offer.plugin, **data}


@pages.get("/projects/<project>/scan")
def scan(project: str) -> str:
    workspace, work = current_workspace(), background()
    return render_template(
        "setup/scan.html",
        dossier=find_dossier(project),
        busy=bool(work.doing),
        stopped=any(not report.summary for report in work.reports),
        status=bar(),
        sources=source_health(workspace),
    )


@pages.post("/projects/<project>/scan")
def without_a_model(project: str) -> ResponseReturnValue:
    """The way on for someone whose machine could not download the embedding model."""
    find_dossier(project)
    edit_config(current_workspace(), lambda config: config.update(relevance="keywords"))
    background().ask("scan")
    return redirect(url_for(".scan", project=project), 303)
