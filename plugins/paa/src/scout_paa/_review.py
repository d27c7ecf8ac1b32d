"""The review queue: drafts that wait for approval, and a sample of those that did not."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any, Literal, cast

from attrs import frozen

from scout_core import Case, Evaluation, Query, Status, Workspace, kinds
from scout_store_sql.api import sql_store
from scout_store_sql.api import tables as core

from . import Hooks, _ledger
from ._records import INBOUND, AutonomyError
from ._tables import PaaReviews, PaaUnattended

if TYPE_CHECKING:
    from scout_grading.api import Graded


@frozen
class Review:
    evaluation: Evaluation
    kind: Literal["pending", "sample"]
    """A sample has surfaced already. Declining it demotes the task."""


def review_queue(
    workspace: Workspace,
    *,
    project: str | None = None,
    limit: int | None = None,
    skip: Collection[int] = (),
) -> list[Review]:
    """Samples first, since autonomy rests on them, then pending drafts. Each lot is best first."""
    store, candidates = sql_store(workspace), core.Candidates
    pending = store.select(Query(project=project, statuses=[Status.PENDING]))
    ids: list[int] = []
    with store.db.snapshot():
        for query in (_samples(workspace, project), pending):
            query = query.order_by(candidates.score.desc(), candidates.id)
            found = store.db.column(query.limit(limit and limit + len(skip)))
            ids += (id for id in found if id not in skip)
        return [
            Review(each, "pending" if each.status is Status.PENDING else "sample")
            for each in store.evaluations(ids[:limit])
        ]


def count_samples(workspace: Workspace) -> int:
    return sql_store(workspace).db.count(_samples(workspace, None))


def _samples(workspace: Workspace, project: str | None) -> Any:
    unreviewed = PaaUnattended.select(PaaUnattended.evaluation_id).where(
        PaaUnattended.sampled,
        PaaUnattended.evaluation_id.not_in(PaaReviews.select(PaaReviews.evaluation_id)),
    )
    surfaced = sql_store(workspace).select(Query(project=project, statuses=[Status.SURFACED]))
    return surfaced.where(core.Candidates.evaluation_id.in_(unreviewed))


def approve_draft(workspace: Workspace, evaluation_id: int, *, actor: str | None = None) -> None:
    """Surface a pending draft, or pass one that surfaced by itself. Doing so twice is harmless."""
    _decide(workspace, evaluation_id, True, actor)


def decline_draft(workspace: Workspace, evaluation_id: int, *, actor: str | None = None) -> None:
    """Refuse a draft. If it surfaced by itself, that is a failed review, and demotes."""
    _decide(workspace, evaluation_id, False, actor)


def _decide(workspace: Workspace, evaluation_id: int, passed: bool, actor: str | None) -> None:
    from ._runtime import resolve_actor

    store, actor = sql_store(workspace), resolve_actor(actor)
    outcome = Status.SURFACED if passed else Status.DECLINED
    with store.transaction():
        evaluation = _reviewable(workspace, evaluation_id)
        motion_id = _motions_behind(workspace, [evaluation_id]).get(evaluation_id)
        reviews = PaaReviews.select().where(PaaReviews.evaluation_id == evaluation_id)
        if evaluation.status is outcome and store.db.count(reviews):
            return
        if evaluation.status is Status.PENDING:
            if passed:
                _gate_again(workspace, evaluation)
        elif evaluation.status is not Status.SURFACED or not motion_id:
            raise AutonomyError(
                f"evaluation {evaluation_id} is {evaluation.status}, and waits for no review"
            )
        now = workspace.now()
        store.db.insert(PaaReviews, evaluation_id=evaluation_id, passed=passed, actor=actor, at=now)
        if evaluation.status is not outcome:
            store.change_status(evaluation, outcome, actor, now)
            store.db.after_commit(_Refresh(workspace))
            if passed:
                [surfaced] = store.evaluations([evaluation_id])
                cast(Hooks, workspace.hooks).scout_approved(
                    workspace=workspace, evaluation=surfaced
                )
        if motion_id and not passed:
            _withdraw(workspace, motion_id, evaluation_id)


@frozen
class _Refresh:
    """Has the digest rewritten. Equal for one workspace, so many decisions do it once."""

    workspace: Workspace

    def __call__(self) -> None:
        if refresh := getattr(self.workspace.hooks, "scout_refresh", None):
            refresh(workspace=self.workspace)


def _reviewable(workspace: Workspace, evaluation_id: int) -> Evaluation:
    if not (found := workspace.store.evaluations([evaluation_id])):
        advice = f"`{workspace.command} review list` shows the ids"
        raise AutonomyError(f"there is no evaluation {evaluation_id}; {advice}")
    [evaluation] = found
    if evaluation.erased:
        raise AutonomyError(f"the post of evaluation {evaluation_id} was erased")
    [candidate] = workspace.store.candidates([evaluation.candidate_id])
    if evaluation.status is Status.PENDING and candidate.evaluation_id != evaluation_id:
        raise AutonomyError(
            f"the post of evaluation {evaluation_id} was judged again, as {candidate.evaluation_id}"
        )
    return evaluation


def _gate_again(workspace: Workspace, evaluation: Evaluation) -> None:
    """While it waited, its author may have had another reply, or the dossier may have changed."""
    dossiers = sql_store(workspace).dossiers() | workspace.dossiers()
    case = Case(evaluation.post, dossiers.get(evaluation.project, evaluation.dossier))
    names = dict.fromkeys([*workspace.config.required_gates, *workspace.registry.names(kinds.GATE)])
    for name in names:
        gate, profile = workspace.get(kinds.GATE, name), workspace.find(kinds.GATE, name).profile
        violations = gate.check(case, evaluation.draft) if evaluation.draft else ()
        if violations and profile and profile.authority == "blocking":
            why = " ".join(each.message for each in violations)
            raise AutonomyError(f"the gate {name} now blocks evaluation {evaluation.id}: {why}")


def note_grades(workspace: Workspace, grades: Sequence[Graded]) -> None:
    """A grade of a draft that surfaced by itself is its review."""
    standing = {each.about.evaluation_id: each for each in grades if not each.needs_regrade}
    for id, motion_id in _motions_behind(workspace, standing).items():
        graded = standing[id]
        if (passed := graded.relevant and graded.draft_accepted) is not None:
            review = {"passed": passed, "actor": graded.row["grader"] or "", "at": workspace.now()}
            sql_store(workspace).db.insert(PaaReviews, evaluation_id=id, **review)
            if not passed:
                _withdraw(workspace, motion_id, id, f"grade_revisions:{graded.revision_id}")


def _motions_behind(workspace: Workspace, evaluation_ids: Collection[int]) -> dict[int, str]:
    query = PaaUnattended.select(PaaUnattended.evaluation_id, PaaUnattended.motion_id)
    return dict(sql_store(workspace).db.rows_in(query, PaaUnattended.evaluation_id, evaluation_ids))


def _withdraw(workspace: Workspace, motion_id: str, evaluation_id: int, *rows: str) -> None:
    """Demote, if the motion that let this draft through still stands."""
    from ._demotion import demote_automatically

    declaration = _ledger.in_force(workspace)[INBOUND]
    for scope in declaration.scopes:
        position = _ledger.fold(workspace, declaration, scope)
        if position.event and position.event.motion_id == motion_id:
            reason = f"evaluation {evaluation_id} failed its review"
            demote_automatically(workspace, position, reason, f"evaluations:{evaluation_id}", *rows)
