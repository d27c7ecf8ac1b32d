"""Taking autonomy back. It needs only the store, so no broken file or plugin stands in its way."""

from collections.abc import Sequence

import paa_runtime as paa

from scout_core import Workspace, canonical_json, log
from scout_store_sql.api import sql_store

from . import _evidence
from ._events import EventLog, stamp
from ._records import AUTOMATIC, AutonomyError, Position
from ._runtime import configured
from ._wording import meaning


def step_down(
    workspace: Workspace, position: Position, reason: str, actor: str, source_rows: Sequence[str]
) -> paa.Motion:
    """Propose and approve the declared demotion, in the transaction that read `position`.

    This is the runtime's `demote`, but that one dates its evidence by the machine's clock.
    """
    declaration, events = position.declaration, EventLog(workspace)
    demotion = declaration.content["demotion"]
    if not position.promoted:
        raise AutonomyError(
            f"cannot demote {position}: current position {position.current!r} is not the "
            f"declared demotion source {demotion['from']!r}"
        )
    evidence = {
        "task": declaration.task,
        "declaration_version": declaration.version,
        "scope": position.scope,
        "actor": actor,
        "reason": reason,
        "source_rows": sorted(set(source_rows)),
        "generated_at": stamp(workspace.now()),
    }
    content = canonical_json(evidence).encode()
    with events.transaction(), configured(workspace, declaration) as config:
        (path := config.evidence_root / "demotion.json").write_bytes(content)
        motion = paa.propose(
            events,
            config,
            task=declaration.task,
            scope=position.scope,
            to_position=demotion["to"],
            evidence_path=path,
            actor=actor,
            reason=reason,
        )
        motion = paa.approve(events, config, motion_id=motion.motion_id, reason=reason, actor=actor)
        _evidence.save(workspace, content)
    try:
        paa.store_evidence(content, root=workspace.root)
    except (OSError, paa.EvidenceError) as error:
        log.warning("the demotion's evidence is in the store, but not in this folder: %s", error)
    return motion


def demote_automatically(
    workspace: Workspace, position: Position, reason: str, *source_rows: str
) -> None:
    if position.promoted:
        motion = step_down(workspace, position, reason, AUTOMATIC, source_rows)
        to, task = motion.to_position, position.declaration.task
        message = f"{position} is demoted to {to}, so {meaning(to, task)}: {reason}"
        sql_store(workspace).db.after_commit(lambda: log.warning("%s", message))
