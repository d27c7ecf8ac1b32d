"""Where Scout stands, the drafts that wait for an operator, progress to promotion, and motions."""

import json
from contextlib import suppress
from datetime import datetime
from typing import Any

from attrs import frozen
from flask import Blueprint, Response, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from scout_core import ConfigError, kinds
from scout_paa import api as paa

from .._cards import card_of, cards_of
from .._cited import cited_report
from .._desk import ID, Desk, current_desk, current_operator, current_workspace
from .json_api import body

pages = Blueprint("autonomy", __name__)
pages.add_app_template_filter(datetime.fromisoformat, "instant")

_QUEUED = 50
_EVIDENCE_CHARACTERS = 50_000


@frozen
class Decision:
    approved: bool


@pages.get("/autonomy")
def index() -> str:
    desk = current_desk()
    queue = paa.review_queue(desk.workspace, limit=_QUEUED + 1)
    return render_template(
        "autonomy/queue.html",
        positions=[p for p in paa.positions(desk.workspace) if p.declaration.task == paa.INBOUND],
        cards=cards_of(desk, [each.evaluation for each in queue[:_QUEUED]]),
        samples={each.evaluation.id for each in queue if each.kind == "sample"},
        more=len(queue) > _QUEUED,
    )


@pages.post(f"/api/evaluations/{ID}/review")
def review(id: int) -> dict[str, Any]:
    desk = current_desk()
    decide = paa.approve_draft if body(Decision).approved else paa.decline_draft
    decide(desk.workspace, desk.evaluation(id).id, actor=current_operator())
    return card_of(desk, id).as_json()


@pages.get("/autonomy/progress")
def progress() -> str:
    """A page of its own, since an audit reads its whole window."""
    desk = current_desk()
    positions = sorted(
        paa.positions(desk.workspace), key=lambda each: each.declaration.task != paa.INBOUND
    )
    return render_template(
        "autonomy/progress.html", audits=[(each, *_audit(desk, each)) for each in positions]
    )


def _audit(desk: Desk, position: paa.Position) -> tuple[Any, str]:
    """The report on which the position's promotion rests, or else why there is none."""
    declaration = position.declaration
    if declaration.deployment == "disabled":
        return None, ""
    name = declaration.content["promotion"]["report"]
    try:
        if name == "phase1_audit" and desk.has(kinds.COMMAND, "phase1"):
            from scout_phase1.api import audit

            return audit(desk.workspace, scope=position.scope), ""
        if name == "canonical_promotion_report" and desk.has(kinds.COMMAND, "canonical"):
            from scout_canonical.api import report

            return report(desk.workspace, scope=position.scope), ""
    except ConfigError as error:
        return None, str(error)
    return None, f"No installed plugin makes its report, {name}."


@pages.get("/autonomy/sample")
def sample() -> str:
    """The drafts that the audit of replies needs graded."""
    if not (desk := current_desk()).has(kinds.COMMAND, "phase1"):
        abort(404, "The audit's plugin, phase1, is not installed.")
    from scout_phase1.api import ungraded_sample

    waiting = ungraded_sample(desk.workspace, scope=request.args.get("scope"))
    return render_template("autonomy/sample.html", cards=cards_of(desk, waiting[:_QUEUED]))


@pages.get("/autonomy/motions")
def motions() -> str:
    return render_template("autonomy/motions.html", motions=paa.motions(current_workspace())[::-1])


@pages.get("/autonomy/motions/<motion_id>")
def motion(motion_id: str) -> str:
    found, evidence, problem, report = _motion(motion_id), "", "", None
    try:
        content = paa.read_evidence(current_workspace(), found.evidence_sha256)
        evidence = content[: _EVIDENCE_CHARACTERS + 1].decode(errors="replace")
    except paa.AutonomyError as error:
        problem = str(error)
    with suppress(ValueError, RecursionError):
        report = cited_report(current_workspace(), document := json.loads(evidence))
        evidence = json.dumps(document, indent=2, ensure_ascii=False)
    return render_template(
        "autonomy/motion.html",
        motion=found,
        report=report,
        evidence=evidence[:_EVIDENCE_CHARACTERS],
        cut=len(evidence) > _EVIDENCE_CHARACTERS,
        problem=problem,
    )


@pages.get("/autonomy/motions/<motion_id>/evidence")
def evidence(motion_id: str) -> Response:
    sha256 = _motion(motion_id).evidence_sha256
    return Response(
        paa.read_evidence(current_workspace(), sha256),
        content_type="application/octet-stream",
        headers={"Content-Disposition": f"attachment; filename={sha256}"},
    )


@pages.post("/autonomy/motions/<motion_id>")
def decide(motion_id: str) -> ResponseReturnValue:
    deciders = {"approve": paa.approve, "reject": paa.reject}
    if not (decider := deciders.get(request.form.get("decision", ""))):
        abort(400, "decision: expected approve or reject")
    reason = request.form.get("reason", "")
    try:
        decider(current_workspace(), motion_id, reason=reason, actor=current_operator())
    except paa.AutonomyError as refusal:
        flash(str(refusal), "error")
        return motion(motion_id), 422
    return redirect(url_for(".motion", motion_id=motion_id), 303)


def _motion(motion_id: str) -> paa.Motion:
    by_id = {each.motion_id: each for each in paa.motions(current_workspace())}
    return by_id.get(motion_id) or abort(404, "There is no such motion.")
