"""What an operator would have made of a reply without its parent."""

from collections.abc import Iterable
from itertools import batched

from attrs import frozen
from peewee import BigIntegerField, BooleanField, TextField

from scout_core import Evaluation, ScoutError, Workspace
from scout_grading.api import grades_of
from scout_store_sql.api import History, Id, Instant, Schema, Table, sql_store
from scout_store_sql.api import tables as core

from ._window import Window

PLATFORM = "bluesky"


class ParentAssessments(History):
    """An evaluation's last row is the one in force."""

    id = Id()
    evaluation_id = BigIntegerField(index=True)
    relevant = BooleanField()
    posture = TextField()
    changed = BooleanField()
    """Whether either differs from what Scout decided with the parent."""
    assessor = TextField()
    recorded_at = Instant()


class ParentExplanations(Table):
    """An explanation may quote the post, and so goes with it."""

    assessment_id = BigIntegerField(primary_key=True)
    evaluation_id = BigIntegerField(index=True)
    explanation = TextField()

    holds_post_text = True


def schema(_: Workspace) -> Schema:
    return Schema([ParentAssessments, ParentExplanations])


def assess(
    workspace: Workspace, id: int, *, relevant: bool, posture: str, assessor: str, explanation: str
) -> bool:
    """Record an assessment, and return whether the parent changed anything."""
    db = sql_store(workspace).db
    with db.transaction():
        evaluation = _graded_reply(workspace, id)
        actual = evaluation.draft.posture if evaluation.draft else "abstain"
        changed = (relevant, posture) != (evaluation.relevant, actual)
        key = db.insert(
            ParentAssessments,
            evaluation_id=id,
            relevant=relevant,
            posture=posture,
            changed=changed,
            assessor=assessor,
            recorded_at=workspace.now(),
        )
        db.insert(ParentExplanations, assessment_id=key, evaluation_id=id, explanation=explanation)
    return changed


def _graded_reply(workspace: Workspace, id: int) -> Evaluation:
    if not (found := workspace.store.evaluations([id])):
        raise ScoutError(f"there is no evaluation {id}; `{workspace.command} list --all` has ids")
    if found[0].post.platform != PLATFORM or not found[0].post.parent_text:
        raise ScoutError(f"evaluation {id} is not of a Bluesky reply whose parent is stored")
    if (graded := grades_of(workspace, [id]).get(id)) is None or graded.needs_regrade:
        raise ScoutError(f"evaluation {id} has no grade yet: run `{workspace.command} grade {id}`")
    return found[0]


def erase_explanations(workspace: Workspace, evaluation_ids: Iterable[int]) -> None:
    table = ParentExplanations
    sql_store(workspace).db.execute_in(table.delete(), table.evaluation_id, evaluation_ids)


@frozen
class Replies:
    """The window's live Bluesky replies that were judged with their parent's text."""

    count: int
    assessed: dict[int, bool]
    """This maps the id of each graded evaluation to whether the parent changed anything."""
    unassessed: list[int]
    """These are the ids of a few replies to assess next, with the relevant ones first."""


def replies_in(workspace: Workspace, window: Window) -> Replies:
    db, table, evaluations = window.db, ParentAssessments, core.Evaluations
    replies = window.live.join_from(
        evaluations, core.Posts, on=core.Posts.id == evaluations.post_key
    ).where(
        core.Posts.platform == PLATFORM,
        core.PostRevisions.parent_text != "",
        evaluations.status != "failed",
    )
    query = table.select(table.evaluation_id, table.changed).order_by(table.id)
    changed = dict(db.rows(query.where(table.evaluation_id.in_(replies))))
    assessed = {
        id: changed[id]
        for some in batched(sorted(changed), 500)
        for id, graded in sorted(grades_of(workspace, some).items())
        if not graded.needs_regrade
    }
    best = replies.order_by(evaluations.score.desc(), evaluations.id).limit(len(assessed) + 5)
    return Replies(db.count(replies), assessed, [i for i in db.column(best) if i not in assessed])
