"""Drafts that surfaced with no approval. One failed review of them takes autonomy back."""

import json
from collections.abc import Collection

from scout_core import Workspace
from scout_store_sql.api import sql_store

from . import _ledger
from ._records import AUTOMATIC, INBOUND, Position
from ._tables import PaaUnattended


def motions_behind(workspace: Workspace, evaluation_ids: Collection[int]) -> dict[int, str]:
    """For each of these drafts that surfaced by itself, the motion that let it."""
    query = PaaUnattended.select(PaaUnattended.evaluation_id, PaaUnattended.motion_id)
    return dict(sql_store(workspace).db.rows_in(query, PaaUnattended.evaluation_id, evaluation_ids))


def would_demote(workspace: Workspace, evaluation_ids: Collection[int]) -> set[int]:
    """The drafts among these that surfaced under a promotion which still stands."""
    if not (behind := motions_behind(workspace, evaluation_ids)):
        return set()
    standing = _by_motion(workspace)
    return {id for id, motion_id in behind.items() if motion_id in standing}


def did_demote(workspace: Workspace, evaluation_ids: Collection[int]) -> set[int]:
    """The drafts among these whose failed review caused a demotion which still stands."""
    from ._evidence import read_evidence

    if not (behind := motions_behind(workspace, evaluation_ids)):
        return set()
    causes = {
        row
        for position in _by_motion(workspace).values()
        if (event := position.event) and event.actor == AUTOMATIC and not position.promoted
        for row in json.loads(read_evidence(workspace, event.evidence_sha256))["source_rows"]
    }
    return {id for id in behind if f"evaluations:{id}" in causes}


def withdraw(workspace: Workspace, motion_id: str, evaluation_id: int, *rows: str) -> None:
    """Demote, if the motion that let this draft through still stands."""
    from ._demotion import demote_automatically

    if position := _by_motion(workspace).get(motion_id):
        reason = f"evaluation {evaluation_id} failed its review"
        demote_automatically(workspace, position, reason, f"evaluations:{evaluation_id}", *rows)


def _by_motion(workspace: Workspace) -> dict[str, Position]:
    """Each position of the inbound task that a motion led to, by that motion's id."""
    declaration = _ledger.in_force(workspace)[INBOUND]
    positions = (_ledger.fold(workspace, declaration, scope) for scope in declaration.scopes)
    return {each.event.motion_id: each for each in positions if each.event}
