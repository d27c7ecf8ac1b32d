"""The JSON API, through which the pages write too. docs/web-api.md describes it."""

from typing import Any

from attrs import asdict, field, frozen, validators
from flask import Blueprint, abort, g, request
from flask.typing import ResponseReturnValue

from scout_core import MAX_POST_CHARACTERS, ScoutError, structure
from scout_grading.api import GradeConflict, InvalidGrades, Submission, history, state_manager

from .._cards import card_of, grade_as_json, objections_to
from .._desk import ID, current_desk, current_operator, current_workspace
from .._done import mark_done
from .._inbox import Asked, read_inbox
from .._muting import set_muted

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
class Reply:
    text: str = field(validator=validators.max_len(MAX_POST_CHARACTERS))


def body[T](cls: type[T]) -> T:
    try:
        data = request.get_json(force=True, silent=True) if request.get_data() else {}
    except RecursionError:
        data = None
    if not isinstance(data, dict):
        abort(400, "The request's body is not a JSON object.")
    return structure(data, cls, "the request")


@pages.get("/session")
def session() -> dict[str, Any]:
    return {"operator": current_operator(), "csrf_token": g.csrf_token}


@pages.get("/inbox")
def inbox() -> dict[str, Any]:
    page = read_inbox(current_desk(), Asked.of(request.args))
    items = [card.as_json() for card in page.cards]
    return {"items": items, "next": page.next, "complete": page.complete}


@pages.get(f"/evaluations/{ID}")
def evaluation(id: int) -> dict[str, Any]:
    return card_of(current_desk(), id).as_json()


@pages.get(f"/evaluations/{ID}/grades")
def grades(id: int) -> dict[str, Any]:
    revisions = history(current_workspace(), current_desk().evaluation(id).id)
    return {
        "items": [
            {"action": each.action, "actor": each.actor, **grade_as_json(each.graded)}
            for each in revisions
        ]
    }


@pages.post(f"/evaluations/{ID}/grade")
def grade(id: int) -> dict[str, Any]:
    new = body(NewGrade)
    current_desk().evaluation(id)
    submission = Submission(id, new.grade, new.relevant, new.expected_revision, new.drawn)
    state_manager(current_workspace()).save(submission, source="web", grader=current_operator())
    return evaluation(id)


@pages.post(f"/evaluations/{ID}/undo")
def undo(id: int) -> dict[str, Any]:
    seen, writer = body(Undo).expected_revision, state_manager(current_workspace())
    writer.undo(
        current_desk().evaluation(id).id,
        source="web",
        grader=current_operator(),
        expected_revision=seen,
    )
    return evaluation(id)


@pages.post(f"/evaluations/{ID}/done")
def done(id: int) -> dict[str, Any]:
    desk = current_desk()
    mark_done(desk.workspace, desk.evaluation(id), current_operator(), done=body(Done).done)
    return evaluation(id)


@pages.post(f"/evaluations/{ID}/mute")
def mute(id: int) -> dict[str, Any]:
    desk = current_desk()
    found, dossiers = desk.evaluation(id), desk.dossiers
    if found.erased:
        raise ScoutError("the post was erased, and its author's name with it")
    if found.project not in dossiers.files:
        raise ScoutError(dossiers.problem or f"the project {found.project} has no dossier any more")
    set_muted(dossiers.files[found.project], found.post, muted=body(Muted).muted)
    return evaluation(id)


@pages.post(f"/evaluations/{ID}/check")
def check(id: int) -> dict[str, Any]:
    desk, text = current_desk(), body(Reply).text
    found = desk.evaluation(id)
    violations = objections_to(desk, found, text)
    platform = desk.workspace.platform(found.post.platform)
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
