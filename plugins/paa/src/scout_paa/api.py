"""The public names of paa. docs/autonomy.md shows how they fit together."""

from paa_runtime import AutonomyEvent, Motion

from ._activation import activate, deactivate
from ._evidence import keep_evidence, read_evidence
from ._motions import approve, demote, events, motions, propose, reject
from ._records import INBOUND, AutonomyError, Declaration, Position
from ._review import Review, approve_draft, decline_draft, review_queue
from ._tasks import declarations, position, position_for, positions

__all__ = [
    "INBOUND",
    "AutonomyError",
    "AutonomyEvent",
    "Declaration",
    "Motion",
    "Position",
    "Review",
    "activate",
    "approve",
    "approve_draft",
    "deactivate",
    "declarations",
    "decline_draft",
    "demote",
    "events",
    "keep_evidence",
    "motions",
    "position",
    "position_for",
    "positions",
    "propose",
    "read_evidence",
    "reject",
    "review_queue",
]
