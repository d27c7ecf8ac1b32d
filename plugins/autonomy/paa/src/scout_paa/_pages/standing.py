"""Where each task stands, what its promotion still lacks, and the one next step."""

from typing import Any, Literal

from attrs import frozen
from flask import flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from scout_core import ConfigError, Workspace, canonical_json
from scout_web.api import current_operator, current_workspace

from .. import REPORT, _activation, _motions
from .._queue import count_waiting
from .._records import INBOUND, AutonomyError, AutonomySettings, Position
from .._tasks import position, positions
from .blueprint import pages

type Step = Literal[
    "mend", "activate", "draft", "watch", "await", "propose", "approve", "criterion", "none"
]


@frozen
class Standing:
    position: Position
    report: Any
    """The report on which its promotion rests. It is None if there is none to show."""
    problem: str
    """Why the report could not be made, if it could not."""
    motion: Any
    """Its open motion, if it has one."""
    drafts_waiting: int

    @property
    def unmet(self) -> Any:
        """The criterion to work on next. One that only needs time comes last."""
        unmet = (each for each in self.report.criteria if not each.passed)
        return min(unmet, key=lambda each: each.needs_time)

    @property
    def step(self) -> Step:
        position = self.position
        if position.problem:
            return "mend"
        if not position.enforced:
            return "activate"
        if position.promoted:
            return "watch"
        if position.current != position.declaration.content["promotion"]["from"]:
            return "draft"
        if self.motion:
            return "await"
        if self.report and self.report.eligible:
            return "propose"
        if self.drafts_waiting:
            return "approve"
        return "criterion" if self.report else "none"


@pages.get("/autonomy/progress")
def progress() -> str:
    """This is a page of its own, since an audit reads its whole window."""
    workspace = current_workspace()
    ordered = sorted(positions(workspace), key=lambda each: each.declaration.task != INBOUND)
    return render_template(
        "autonomy/progress.html",
        standings=[_standing(workspace, each) for each in ordered],
        settings=workspace.section(AutonomySettings),
    )


def _standing(workspace: Workspace, position: Position) -> Standing:
    report, problem, declaration = None, "", position.declaration
    if declaration.deployment != "disabled" and not position.promoted:
        try:
            report = _report(workspace, position)
        except ConfigError as error:
            problem = str(error)
    is_inbound = declaration.task == INBOUND
    waiting = count_waiting(workspace, position.scope) if is_inbound else 0
    return Standing(position, report, problem, _open_motion(workspace, position), waiting)


def _report(workspace: Workspace, position: Position) -> Any:
    name = position.declaration.content["promotion"]["report"]
    return workspace.build(REPORT, name, position.scope)


def _open_motion(workspace: Workspace, position: Position) -> Any:
    key = position.declaration.task, position.scope
    return next((m for m in _motions.open_motions(workspace) if (m.task, m.scope) == key), None)


@pages.post("/autonomy/activate")
def activate() -> ResponseReturnValue:
    _activation.activate(current_workspace(), request.form.get("task", ""))
    return redirect(url_for(".progress"), 303)


@pages.post("/autonomy/motions")
def propose() -> ResponseReturnValue:
    """Make the report, file its decision, and propose the promotion, all in one step."""
    workspace, task = current_workspace(), request.form.get("task", "")
    start = position(workspace, task, request.form.get("scope") or None)
    try:
        motion = _open_motion(workspace, start) or _propose(workspace, start)
    except AutonomyError as refusal:
        flash(str(refusal), "error")
        return progress(), 422
    return redirect(url_for(".motion", motion_id=motion.motion_id), 303)


def _propose(workspace: Workspace, start: Position) -> Any:
    if not (report := _report(workspace, start)).eligible:
        raise AutonomyError(f"The promotion is not earned. {report.missing[0]}")
    report.store(workspace.root)
    return _motions.propose(
        workspace,
        start.declaration.task,
        start.declaration.content["promotion"]["to"],
        canonical_json(report.decision()).encode(),
        scope=start.scope,
        actor=current_operator(),
        reason=f"{report.title}: every criterion is met.",
    )
