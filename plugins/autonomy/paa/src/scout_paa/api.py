"""The public names of paa. docs/integrator/extending.md says what they are for."""

from paa_runtime import AutonomyEvent, Motion

from ._activation import activate, deactivate
from ._evidence import keep_evidence, read_evidence
from ._ledger import all_declarations
from ._motions import approve, demote, events, motions, propose, reject
from ._queue import Review, review_queue
from ._records import INBOUND, AutonomyError, Declaration, Position
from ._review import approve_draft, decline_draft
from ._runtime import resolve_actor
from ._setup import setup_of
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
    "all_declarations",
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
    "resolve_actor",
    "review_queue",
    "setup_of",
]
