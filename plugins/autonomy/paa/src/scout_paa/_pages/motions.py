"""The motions, each with its evidence and with what approving it would change."""

import json
from contextlib import suppress

from flask import Response, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from paa_runtime import Motion

from scout_web.api import current_operator, current_workspace

from .. import _motions
from .._evidence import read_evidence
from .._operators import operators, refusal_of
from .._records import INBOUND, AutonomyError, AutonomySettings, above
from .._tasks import declarations
from .blueprint import pages
from .cited import cited_report

_EVIDENCE_CHARACTERS = 50_000


@pages.get("/autonomy/motions")
def motions() -> str:
    workspace = current_workspace()
    newest_first = _motions.motions(workspace)[::-1]
    rows = [(each, _motions.overtaken(workspace, each)) for each in newest_first]
    return render_template("autonomy/motions.html", motions=rows)


@pages.get("/autonomy/motions/<motion_id>")
def motion(motion_id: str) -> str:
    workspace, found = current_workspace(), _motion(motion_id)
    evidence, problem, report = "", "", None
    try:
        content = read_evidence(workspace, found.evidence_sha256)
        evidence = content[: _EVIDENCE_CHARACTERS + 1].decode(errors="replace")
    except AutonomyError as error:
        problem = str(error)
    with suppress(ValueError, RecursionError):
        report = cited_report(workspace, document := json.loads(evidence))
        evidence = json.dumps(document, indent=2, ensure_ascii=False)
    promotes = above(found.to_position, found.from_position)
    return render_template(
        "autonomy/motion.html",
        motion=found,
        declaration=declarations(workspace)[found.task],
        overtaken=_motions.overtaken(workspace, found),
        refusal=promotes and refusal_of(workspace, found.proposed_by, current_operator()),
        signs_in=bool(operators(workspace)),
        promotes_replies=promotes and found.task == INBOUND,
        settings=workspace.section(AutonomySettings),
        report=report,
        evidence=evidence[:_EVIDENCE_CHARACTERS],
        cut=len(evidence) > _EVIDENCE_CHARACTERS,
        problem=problem,
    )


@pages.get("/autonomy/motions/<motion_id>/evidence")
def evidence(motion_id: str) -> Response:
    sha256 = _motion(motion_id).evidence_sha256
    return Response(
        read_evidence(current_workspace(), sha256),
        content_type="application/octet-stream",
        headers={"Content-Disposition": f"attachment; filename={sha256}"},
    )


@pages.post("/autonomy/motions/<motion_id>")
def decide(motion_id: str) -> ResponseReturnValue:
    deciders = {"approve": _motions.approve, "reject": _motions.reject}
    if not (decider := deciders.get(request.form.get("decision", ""))):
        abort(400, "decision: expected approve or reject")
    reason = request.form.get("reason", "")
    try:
        decider(current_workspace(), motion_id, reason=reason, actor=current_operator())
    except AutonomyError as refusal:
        flash(str(refusal), "error")
        return motion(motion_id), 422
    return redirect(url_for(".motion", motion_id=motion_id), 303)


def _motion(motion_id: str) -> Motion:
    by_id = {each.motion_id: each for each in _motions.motions(current_workspace())}
    return by_id.get(motion_id) or abort(404, "There is no such motion.")
