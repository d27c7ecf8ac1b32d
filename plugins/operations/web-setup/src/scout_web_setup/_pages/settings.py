"""The sources and notifiers of scout.yaml."""

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from scout_core import ScoutError, Workspace
from scout_editor.api import config_revision
from scout_live.api import source_health
from scout_web.api import current_workspace

from .._entries import Entry
from .._forms import changes, check_unchanged
from .._sections import NOTIFIERS, SOURCES, Section
from .status import background, bar

pages = Blueprint("settings", __name__, url_prefix="/settings")


def failing_sources() -> int:
    return sum(each.condition == "failing" for each in source_health(current_workspace()))


@pages.get("")
def index() -> str:
    workspace = current_workspace()
    return render_template(
        "setup/settings.html",
        status=bar(),
        sources=source_health(workspace),
        notifiers=NOTIFIERS.entries(workspace),
        offers={each.key: each.offers(workspace) for each in (SOURCES, NOTIFIERS)},
    )


@pages.route("/<any(sources, notifiers):key>", methods=["GET", "POST"])
def edit(key: str) -> ResponseReturnValue:
    """Edits the entry that `name` names, or else a new one of `plugin`."""
    section, shared = SOURCES if key == SOURCES.key else NOTIFIERS, current_workspace()
    revision = config_revision(shared)  # This comes first, so an edit in between is a conflict.
    with shared.at(shared.root) as workspace:
        entry, problem, tried = _asked_for(workspace, section), "", None
        try:
            if (action := request.form.get("action")) == "test":
                tried = section.trial(workspace, entry.changed(entry.data(changes(entry.fields()))))
            elif action in ("save", "remove"):
                if action == "remove":
                    check_unchanged(entry.fields())
                data = entry.data(changes(entry.fields())) if action == "save" else None
                section.save(workspace, entry, data, revision)
                background().ask("saved")
                flash(f"{'Saved' if action == 'save' else 'Removed'} the {section.noun}.")
                return redirect(url_for(".index"), 303)
        except ScoutError as error:
            problem = str(error)
        page = render_template(
            "setup/entry.html", section=section, entry=entry, problem=problem, tried=tried
        )
        return page, 422 if problem else 200


def _asked_for(workspace: Workspace, section: Section) -> Entry:
    if "plugin" in request.args:
        return Entry(workspace, section.kind, request.args["plugin"])
    by_name = {each.settings.name: each for each in section.entries(workspace)}
    missing = f"scout.yaml has no such {section.noun}. It may have been edited meanwhile."
    return by_name.get(request.args.get("name")) or abort(404, missing)
