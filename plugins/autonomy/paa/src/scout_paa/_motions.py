"""The runtime's motions, with the checks that it leaves to whoever embeds it."""

import re
from collections.abc import Sequence

import paa_runtime as paa

from scout_core import Workspace
from scout_store_sql.api import sql_store

from . import _evidence, _ledger
from ._demotion import step_down
from ._eligibility import check_promotion, window_of, with_attachments
from ._events import EventLog
from ._grants import record_grant
from ._operators import check_approver, require_operator
from ._records import INBOUND, AutonomyError, Declaration, Position, above
from ._runtime import configured, refusals, resolve_actor, worded
from ._setup import earned_setups
from ._tables import AutonomyEvents as Events
from ._tasks import position, task_named, tasks


def motions(
    workspace: Workspace, *, status: str | None = None, task: str | None = None
) -> list[paa.Motion]:
    with refusals():
        return paa.list_motions(EventLog(workspace), status=status, task=task)


def events(workspace: Workspace, *, task: str | None = None) -> list[paa.AutonomyEvent]:
    """The history, oldest first."""
    return EventLog(workspace).get_autonomy_events(task=task)


def propose(
    workspace: Workspace,
    task: str,
    to: str,
    evidence: bytes,
    *,
    scope: str | None = None,
    actor: str | None = None,
    reason: str | None = None,
    attachments: Sequence[bytes] = (),
) -> paa.Motion:
    """Ask for a change of position. Attachments are kept too, and cited by the evidence."""
    actor, reason = resolve_actor(actor), reason and worded("the reason", reason)
    if not evidence.strip():
        raise AutonomyError("the evidence is empty")
    tasks(workspace)  # What this finds is committed, even if the motion is refused.
    with workspace.store.transaction():
        declaration = task_named(workspace, task).require()
        start = position(workspace, task, scope)
        if declaration.adopted_at is None:
            _ledger.append(workspace, declaration)
        if attachments:
            references = [paa.evidence_ref_for(paa.compute_sha256(each)) for each in attachments]
            evidence = with_attachments(evidence, references)
        for each in (evidence, *attachments):
            _evidence.save(workspace, each)
        with configured(workspace, declaration) as config:
            (path := config.evidence_root / "proposed").write_bytes(evidence)
            motion = paa.propose(
                EventLog(workspace),
                config,
                task=task,
                scope=scope,
                to_position=to,
                evidence_path=path,
                actor=actor,
                reason=reason,
            )
        if above(to, start.current):  # A refusal rolls back what the runtime wrote.
            require_operator(workspace, actor)
            check_promotion(workspace, start, evidence)
        for each in (evidence, *attachments):
            _evidence.keep_evidence(workspace, each)
    return motion


def approve(
    workspace: Workspace, motion_id: str, *, reason: str, actor: str | None = None
) -> paa.Motion:
    """Approve a motion and change the position, together. Doing so again changes nothing."""
    actor, reason = resolve_actor(actor), worded("the reason", reason)
    tasks(workspace)
    with workspace.store.transaction():
        motion = _motion(workspace, motion_id)
        if motion.status != "proposed":
            return _settle(workspace, motion, reason, actor, None)
        _check_terms(workspace, motion, task_named(workspace, motion.task).require())
        evidence = _evidence.verify_file(workspace, motion.evidence_sha256)
        if not above(motion.to_position, motion.from_position):
            return _settle(workspace, motion, reason, actor, evidence)
        reason += check_approver(workspace, motion.proposed_by, actor)
        start = position(workspace, motion.task, motion.scope)
        # The runtime's own refusal says best what is wrong with a motion that was overtaken.
        artifact = (
            None if _has_moved(start, motion) else check_promotion(workspace, start, evidence)
        )
        if artifact and start.enforced and motion.task == INBOUND:
            setups = earned_setups(workspace, motion.scope, *window_of(artifact))
            record_grant(workspace, motion_id, setups)
        return _settle(workspace, motion, reason, actor, evidence)


def _settle(
    workspace: Workspace, motion: paa.Motion, reason: str, actor: str, evidence: bytes | None
) -> paa.Motion:
    with configured(workspace, _ledger.in_force(workspace)[motion.task]) as config:
        if evidence:
            paa.store_evidence(evidence, root=config.evidence_root)
        log = EventLog(workspace)
        return paa.approve(log, config, motion_id=motion.motion_id, reason=reason, actor=actor)


def reject(
    workspace: Workspace, motion_id: str, *, reason: str, actor: str | None = None
) -> paa.Motion:
    actor, reason = resolve_actor(actor), worded("the reason", reason)
    declaration = _ledger.in_force(workspace)[_motion(workspace, motion_id).task]
    with configured(workspace, declaration) as config:
        log = EventLog(workspace)
        return paa.reject(log, config, motion_id=motion_id, reason=reason, actor=actor)


def demote(
    workspace: Workspace,
    task: str,
    *,
    reason: str,
    scope: str | None = None,
    actor: str | None = None,
    source_rows: Sequence[str] = (),
) -> paa.Motion:
    """Make the declared demotion at once. Each source row is a `table:id` that prompted it."""
    actor, reason = resolve_actor(actor), worded("the reason", reason)
    for row in source_rows:
        if not re.fullmatch(r"\w+:[!-~]+", row):
            raise AutonomyError(f"a source row is table:id, such as evaluations:42, not {row!r}")
    tasks(workspace)
    with workspace.store.transaction():
        return step_down(workspace, position(workspace, task, scope), reason, actor, source_rows)


def _motion(workspace: Workspace, motion_id: str) -> paa.Motion:
    for motion in motions(workspace):
        if motion.motion_id == motion_id:
            return motion
    raise AutonomyError(
        f"no proposal found for motion_id {motion_id!r}; `{workspace.command} paa list` has the ids"
    )


def overtaken(workspace: Workspace, motion: paa.Motion) -> str:
    """What has happened since an open motion was proposed that rules out its approval, if any."""
    if motion.status != "proposed":
        return ""
    declaration = _ledger.in_force(workspace)[motion.task]
    if not _is_under(workspace, motion, declaration):
        return "the task's declaration has changed since it was proposed"
    moved = _has_moved(_ledger.fold(workspace, declaration, motion.scope), motion)
    return "the position has changed since it was proposed" if moved else ""


def open_motions(workspace: Workspace) -> list[paa.Motion]:
    """The motions that can still be approved."""
    proposed = motions(workspace, status="proposed")
    return [each for each in proposed if not overtaken(workspace, each)]


def _has_moved(position: Position, motion: paa.Motion) -> bool:
    return position.event is not None and position.event.created_at > motion.proposed_at


def _is_under(workspace: Workspace, motion: paa.Motion, declaration: Declaration) -> bool:
    since = Events.sequence > declaration.after_event
    query = Events.select().where(Events.motion_id == motion.motion_id, since)
    return bool(sql_store(workspace).db.count(query))


def _check_terms(workspace: Workspace, motion: paa.Motion, declaration: Declaration) -> None:
    if not _is_under(workspace, motion, declaration):
        raise AutonomyError(
            f"the declaration of {motion.task} has changed since this was proposed under version "
            f"{motion.declaration_version}; propose again under version {declaration.version}"
        )
