"""The JSON API, through which the pages write too. docs/integrator/web-api.md describes it."""

from typing import Any

from attrs import asdict, field, frozen, validators
from flask import Blueprint, g, request
from flask.typing import ResponseReturnValue

from scout_core import MAX_POST_CHARACTERS, ScoutError
from scout_grading.api import (
    GradeConflict,
    InvalidGrades,
    StateManager,
    Submission,
    history,
    state_manager,
)

from .._cards import card_of, grade_as_json, objections_to
from .._inbox import Asked, read_inbox
from .._muting import set_muted
from .._site import ID, current_operator, current_site, current_workspace
from .._site import request_body as body

pages = Blueprint("api", __name__, url_prefix="/api")


@frozen
class NewGrade:
    relevant: bool | None = None
    grade: dict[str, Any] | None = None
    expected_revision: int = 0
    """Left out, the grade is saved only if there is none, so that none is replaced unseen."""
    drawn: bool = False


@frozen
class Undo:
    expected_revision: int


@frozen
class Done:
    done: bool = True


@frozen
class Muted:
    muted: bool = True


@frozen
class ReplyText:
    text: str = field(validator=validators.max_len(MAX_POST_CHARACTERS))


@pages.get("/session")
def session() -> dict[str, Any]:
    return {"operator": current_operator(), "csrf_token": g.csrf_token}


@pages.get("/inbox")
def inbox() -> dict[str, Any]:
    page = read_inbox(current_site(), Asked.of(request.args))
    items = [card.as_json() for card in page.cards]
    return {"items": items, "next": page.next, "complete": page.complete}


@pages.get(f"/evaluations/{ID}")
def evaluation(id: int) -> dict[str, Any]:
    return card_of(current_site(), id).as_json()


@pages.get(f"/evaluations/{ID}/grades")
def grades(id: int) -> dict[str, Any]:
    revisions = history(current_workspace(), current_site().evaluation(id).id)
    return {
        "items": [
            {"action": each.action, "actor": each.actor, **grade_as_json(each.graded)}
            for each in revisions
        ]
    }


@pages.post(f"/evaluations/{ID}/grade")
def grade(id: int) -> dict[str, Any]:
    new = body(NewGrade)
    seen, card = new.expected_revision, card_of(current_site(), id)
    if not seen and card.own and card.own.needs_regrade:  # An undone grade counts as none.
        seen = card.revision
    submission = Submission(id, new.grade, new.relevant, seen, new.drawn)
    writer = state_manager(current_workspace())
    writer.save(submission, source="web", grader=current_operator())
    return _with_notices(id, writer)


@pages.post(f"/evaluations/{ID}/undo")
def undo(id: int) -> dict[str, Any]:
    seen, writer = body(Undo).expected_revision, state_manager(current_workspace())
    writer.undo(
        current_site().evaluation(id).id,
        source="web",
        grader=current_operator(),
        expected_revision=seen,
    )
    return _with_notices(id, writer)


def _with_notices(id: int, writer: StateManager) -> dict[str, Any]:
    """Plugins may say what a grade has brought about, such as a demotion."""
    return evaluation(id) | ({"notice": " ".join(writer.notices)} if writer.notices else {})


@pages.post(f"/evaluations/{ID}/done")
def done(id: int) -> dict[str, Any]:
    site = current_site()
    site.inbox.mark_done([site.evaluation(id)], current_operator(), done=body(Done).done)
    return evaluation(id)


@pages.post(f"/evaluations/{ID}/mute")
def mute(id: int) -> dict[str, Any]:
    site = current_site()
    found, dossiers = site.evaluation(id), site.dossiers
    if found.erased:
        raise ScoutError("the post was erased, and its author's name with it")
    if found.project not in dossiers.files:
        raise ScoutError(dossiers.problem or f"the project {found.project} has no dossier any more")
    set_muted(site.workspace, found.project, found.post, muted=body(Muted).muted)
    return evaluation(id)


@pages.post(f"/evaluations/{ID}/check")
def check(id: int) -> dict[str, Any]:
    site, text = current_site(), body(ReplyText).text
    found = site.evaluation(id)
    violations = objections_to(site, found, text)
    platform = site.workspace.platform(found.post.platform)
    return {
        "passed": not violations,
        "violations": [asdict(each) for each in violations],
        "length": platform.length(text.strip()),
        "limit": platform.length_limit,
        "unit": platform.unit,
    }


@pages.errorhandler(GradeConflict)
def _conflict(error: GradeConflict) -> ResponseReturnValue:
    return {"error": str(error), "current": grade_as_json(error.current)}, 409


@pages.errorhandler(InvalidGrades)
def _invalid(error: InvalidGrades) -> ResponseReturnValue:
    return {"error": "; ".join(problem for _, problem in error.problems)}, 422
