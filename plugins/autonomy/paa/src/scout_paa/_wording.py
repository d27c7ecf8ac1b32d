"""Positions and tasks in a maintainer's words. PAA's own terms come second."""

from ._records import INBOUND

_MEANINGS = {
    "manual": "you write each {}",
    "hitl": "you approve each {}",
    "hotl": "you review a sample",
    "autonomous": "nobody reviews as a routine",
}


def meaning(position: str, task: str = INBOUND) -> str:
    return _MEANINGS[position].format("reply" if task == INBOUND else "change")


def title(task: str) -> str:
    return "Replies" if task == INBOUND else task.replace("_", " ").capitalize()


DEMOTION_WARNING = (
    "This draft surfaced without approval. To fail it, edit it or mark its post as not relevant "
    f"is a demotion: {meaning('hitl')} again, and the audit's window starts over. Undoing the "
    "grade will not undo that."
)
DEMOTION_NOTICE = (
    f"This draft failed its review, which was a demotion: {meaning('hitl')} again, and the "
    "audit's window has started over. Undoing the grade leaves the demotion in place."
)
