"""The drafts that wait for an operator, and the route that approves or declines one."""

from typing import Any

from attrs import frozen
from flask import render_template

from scout_web.api import (
    ID,
    card_row,
    current_operator,
    current_workspace,
    find_evaluation,
    render_cards,
    request_body,
)

from .._motions import open_motions
from .._queue import count_waiting, review_queue
from .._records import INBOUND
from .._review import approve_draft, decline_draft
from .._tasks import positions
from .._unattended import did_demote
from .._wording import DEMOTION_NOTICE
from .blueprint import pages

_MOST_CARDS = 50


@frozen
class Decision:
    approved: bool
    text_sha256: str | None = None
    """The hash of the reply that was shown. Any other reply is then not approved."""


def count_all() -> int:
    return sum(_counts().values())


@pages.app_template_global("autonomy_counts")
def _counts() -> dict[str, int]:
    """How many things wait under each of the Autonomy tabs."""
    workspace = current_workspace()
    return {"index": count_waiting(workspace), "motions": len(open_motions(workspace))}


@pages.get("/autonomy")
def index() -> str:
    workspace = current_workspace()
    queue = review_queue(workspace, limit=_MOST_CARDS + 1)
    return render_template(
        "autonomy/queue.html",
        positions=[each for each in positions(workspace) if each.declaration.task == INBOUND],
        cards=queue and render_cards([each.evaluation for each in queue[:_MOST_CARDS]]),
        open_motions=open_motions(workspace),
        more=len(queue) > _MOST_CARDS,
    )


@pages.post(f"/api/evaluations/{ID}/review")
def review(id: int) -> dict[str, Any]:
    workspace, actor, decision = current_workspace(), current_operator(), request_body(Decision)
    find_evaluation(id)
    if decision.approved:
        approve_draft(workspace, id, actor=actor, text_sha256=decision.text_sha256, source="web")
        return card_row(id)
    decline_draft(workspace, id, actor=actor, source="web")
    return card_row(id) | ({"notice": DEMOTION_NOTICE} if did_demote(workspace, [id]) else {})
