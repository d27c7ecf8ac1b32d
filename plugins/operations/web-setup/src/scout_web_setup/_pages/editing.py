"""Edits a project's dossier: what Scout looks for, and the facts that it may say."""

from collections.abc import Callable
from typing import Any

from attrs import evolve
from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from scout_core import Case, Dossier, Fact, Hits, Post, Proposal, ScoutError, kinds, plural, sha256
from scout_dossiers.api import accept_facts, check_may_accept
from scout_editor.api import edit_dossier
from scout_web.api import current_workspace, find_dossier, render_preview

from .._dossier_fields import dossier_fields, fact_fields, with_changes, with_fact
from .._forms import changes, check_unchanged
from .status import background, bar_if_news

pages = Blueprint("editing", __name__, url_prefix="/projects/<project>")


def links(dossier: Dossier | None) -> str:
    return render_template("setup/links.html", dossier=dossier)


def save_keywords(changed: Dossier) -> str:
    """A form that saves the keywords which the preview's own page is trying."""
    before, after = dossier_fields(find_dossier(changed.project)), dossier_fields(changed)
    pairs = [(old, new) for old, new in zip(before, after, strict=True) if old != new]
    return render_template("setup/save_keywords.html", project=changed.project, pairs=pairs)


@pages.route("/edit", methods=["GET", "POST"])
def dossier(project: str) -> ResponseReturnValue:
    def change(dossier: Dossier) -> Dossier:
        return with_changes(dossier, changes(dossier_fields(dossier)))

    def page(**outcome: Any) -> str:
        dossier = find_dossier(project)
        fields = dossier_fields(dossier)
        return render_template("setup/dossier.html", dossier=dossier, fields=fields, **outcome)

    return _handle(project, change, render_preview, page, url_for("projects.show", project=project))


@pages.get("/facts")
def facts(project: str) -> str:
    dossier = find_dossier(project)
    return render_template(
        "setup/facts.html",
        dossier=dossier,
        proposed={_mark(each): each for each in dossier.proposed_facts},
        status=bar_if_news(None),
    )


def _mark(fact: Fact) -> str:
    return sha256(f"{fact.id} {fact.text}")[:16]


@pages.post("/facts")
def accept(project: str) -> ResponseReturnValue:
    """Accepts or drops the proposed facts that were ticked, if they still read as they did."""
    dossier, ticked = find_dossier(project), set(request.form.getlist("facts"))
    ids = [each.id for each in dossier.proposed_facts if _mark(each) in ticked]
    accepting = request.form["action"] == "accept"
    try:
        if not ticked or len(ids) != len(ticked):
            raise ScoutError("The facts were edited meanwhile." if ticked else "Tick a fact first.")
        accepted, dropped = (ids, []) if accepting else ([], ids)
        accept_facts(
            current_workspace(), project, accepted, drop=dropped, revision=dossier.revision
        )
    except ScoutError as error:
        flash(str(error), "error")
    else:
        background().ask("saved")
        flash(f"{'Accepted' if accepting else 'Dropped'} {plural(len(ids), 'fact')}.")
    return redirect(url_for(".facts", project=project), 303)


@pages.route("/fact", methods=["GET", "POST"])
def fact(project: str) -> ResponseReturnValue:
    """Edits the fact that `id` names, or else a new one."""

    def find(dossier: Dossier) -> Fact | None:
        if "id" not in request.args:
            return None
        return dossier.fact(request.args["id"]) or abort(404, "The dossier has no such fact.")

    def change(dossier: Dossier) -> Dossier:
        old = find(dossier)
        if request.form["action"] == "remove":
            check_unchanged(fact_fields(old))
            return evolve(dossier, facts=tuple(each for each in dossier.facts if each != old))
        changed = with_fact(dossier, old, changes(fact_fields(old)))
        if request.form["action"] == "test" or _wordings(changed) <= _wordings(dossier):
            return changed
        try:
            check_may_accept(current_workspace(), project)
        except ScoutError as refusal:
            if old:
                raise
            flash(f"It is only proposed, since {refusal}.")
            proposed = (*dossier.proposed_facts, changed.facts[-1])
            return evolve(dossier, proposed_facts=proposed)
        return changed

    def page(**outcome: Any) -> str:
        old = find(dossier := find_dossier(project))
        fields = fact_fields(old)
        return render_template(
            "setup/fact.html", dossier=dossier, fact=old, fields=fields, **outcome
        )

    return _handle(project, change, _answer_to_question, page, url_for(".facts", project=project))


def _wordings(dossier: Dossier) -> set[str]:
    """All that a draft may say."""
    return {wording for fact in dossier.facts for wording in fact.phrasings}


def _handle(
    project: str,
    change: Callable[[Dossier], Dossier],
    test: Callable[[Dossier], object],
    page: Callable[..., str],
    onward: str,
) -> ResponseReturnValue:
    """Shows, tests or saves a form. After a test or a refusal, it still holds what was typed."""
    dossier = find_dossier(project)
    if request.method != "POST":
        return page()
    try:
        if request.form["action"] == "test":
            return page(tried=test(change(dossier)))
        edit_dossier(current_workspace(), project, change)
    except ScoutError as error:
        return page(problem=str(error)), 422
    background().ask("saved")
    flash("Saved the dossier.")
    return redirect(onward, 303)


def _answer_to_question(dossier: Dossier) -> tuple[str, str]:
    """What the drafter makes of the form's question: its reply if it has one, and its reason."""
    if not (question := request.form.get("question", "").strip()):
        raise ScoutError("Type a question to try the facts with.")
    shared = current_workspace()
    with shared.at(shared.root) as workspace:
        drafter = workspace.get(kinds.DRAFTER, workspace.config.drafter)
        [answer] = drafter.draft([Case(Post(text=question), dossier, Hits())])
    if not isinstance(answer, Proposal):
        raise ScoutError(answer.reason)
    if answer.draft.posture == "abstain":
        return "", answer.reason or answer.draft.abstain_reason
    return answer.draft.render(dossier), answer.reason
