"""Approves and declines drafts. Each decision is also the draft's grade, so the audit counts it."""

from collections.abc import Mapping
from typing import Literal, cast

from attrs import frozen

from scout_core import Case, Dossier, Evaluation, Status, Workspace, kinds, sha256
from scout_gates.api import check_text
from scout_grading.api import DECLINED, Graded, Submission, grades_of, state_manager
from scout_store_sql.api import sql_store

from . import Hooks
from ._queue import reply_text
from ._records import AutonomyError
from ._tables import PaaApprovedTexts, PaaReviews
from ._unattended import motions_behind, withdraw

type Source = Literal["cli", "web"]

_ACCEPTED = {"action_judgment": "accept"}
_RULES_FOR_CORRECTIONS = ("prohibitions", "disclosure", "platform_limits")


def approve_draft(
    workspace: Workspace,
    evaluation_id: int,
    *,
    actor: str | None = None,
    text_sha256: str | None = None,
    source: Source = "cli",
) -> None:
    """Surface a pending draft, or pass one that surfaced by itself. Doing so twice is harmless.

    It approves the correction if one stands, and otherwise the draft, which it grades as accepted.
    Give the hash of the text that was shown, and it refuses if the text is now another.
    """
    store, actor = sql_store(workspace), _resolved(actor)
    with store.transaction():
        evaluation = _reviewable(workspace, evaluation_id, Status.SURFACED)
        graded = own_grade(workspace, evaluation_id)
        correction = graded.correction if graded else None
        digest = sha256(reply_text(evaluation, correction))
        if text_sha256 is not None and text_sha256.strip().lower() != digest:
            raise AutonomyError(
                f"the reply of evaluation {evaluation_id} has changed since it was shown, so "
                "nothing was approved. Read it again"
            )
        if is_pending := evaluation.status is Status.PENDING:
            dossiers = store.dossiers() | workspace.dossiers()
            if why := obstacle(workspace, evaluation, correction, dossiers):
                raise AutonomyError(why)
        if is_pending or approved_text(workspace, evaluation_id) != digest:
            review_id = _record(workspace, evaluation_id, True, actor)
            row = {"review_id": review_id, "evaluation_id": evaluation_id, "text_sha256": digest}
            store.db.insert_many(PaaApprovedTexts, [row])
        if not _has_failed(graded):
            _grade(workspace, evaluation_id, _ACCEPTED, source, actor)
        if is_pending:
            change_status(workspace, evaluation, Status.SURFACED, actor)
            [surfaced] = store.evaluations([evaluation_id])
            cast(Hooks, workspace.hooks).scout_approved(workspace=workspace, evaluation=surfaced)


def decline_draft(
    workspace: Workspace, evaluation_id: int, *, actor: str | None = None, source: Source = "cli"
) -> None:
    """Refuse a draft, and grade it as failed. If it surfaced by itself, that demotes the task."""
    actor = _resolved(actor)
    with workspace.store.transaction():
        evaluation = _reviewable(workspace, evaluation_id, Status.DECLINED)
        if evaluation.status is not Status.DECLINED:
            _record(workspace, evaluation_id, False, actor)
            change_status(workspace, evaluation, Status.DECLINED, actor)
            for motion_id in motions_behind(workspace, [evaluation_id]).values():
                withdraw(workspace, motion_id, evaluation_id)
        if not counts_against(own_grade(workspace, evaluation_id)):
            _grade(workspace, evaluation_id, DECLINED, source, actor)


def own_grade(workspace: Workspace, evaluation_id: int) -> Graded | None:
    graded = grades_of(workspace, [evaluation_id]).get(evaluation_id)
    return None if graded is None or graded.needs_regrade else graded


def _has_failed(graded: Graded | None) -> bool:
    """A decision never overwrites such a grade, since it holds someone's reasons or correction."""
    return graded is not None and graded.draft_accepted is False


def counts_against(graded: Graded | None) -> bool:
    return graded is not None and (_has_failed(graded) or not graded.relevant)


def approved_text(workspace: Workspace, evaluation_id: int) -> str | None:
    """The hash of the text that was last approved. Release 0.1.0 recorded none."""
    table = PaaApprovedTexts
    query = table.select().where(table.evaluation_id == evaluation_id).order_by(table.id.desc())
    row = sql_store(workspace).db.first(query)
    return row.text_sha256 if row else None


def change_status(workspace: Workspace, evaluation: Evaluation, status: Status, actor: str) -> None:
    store = sql_store(workspace)
    store.change_status(evaluation, status, actor, workspace.now())
    store.db.after_commit(_RefreshDigest(workspace))


@frozen
class _RefreshDigest:
    """Instances for one workspace are equal, so many decisions rewrite the digest once."""

    workspace: Workspace

    def __call__(self) -> None:
        self.workspace.hooks.scout_refresh(workspace=self.workspace)


def obstacle(
    workspace: Workspace,
    evaluation: Evaluation,
    correction: str | None,
    dossiers: Mapping[str, Dossier],
) -> str:
    """Why a pending draft cannot surface now, if it cannot.

    While it waited, its author may have had another reply, or the dossier may have changed. A
    correction is a person's own words, so it need not keep to the dossier's phrasings.
    """
    dossier = dossiers.get(evaluation.project, evaluation.dossier)
    case = Case(evaluation.post, dossier, labels=evaluation.labels)
    names = dict.fromkeys([*workspace.config.required_gates, *workspace.registry.names(kinds.GATE)])
    for name in names:
        gate, profile = workspace.get(kinds.GATE, name), workspace.find(kinds.GATE, name).profile
        if not (evaluation.draft and profile and profile.authority == "blocking"):
            continue
        if correction and profile.target == "output":
            continue
        if violations := gate.check(case, evaluation.draft):
            why = " ".join(each.message for each in violations)
            return f"the gate {name} now blocks evaluation {evaluation.id}: {why}"
    if correction and (why := _fault_in(workspace, correction, case)):
        return f"the correction of evaluation {evaluation.id} cannot be sent. {why}"
    return ""


def _fault_in(workspace: Workspace, correction: str, case: Case) -> str:
    checked = check_text(correction, case.dossier, workspace.platform(case.post.platform))
    broken = (each for each in checked.violations if each.reason_code in _RULES_FOR_CORRECTIONS)
    return " ".join(each.message for each in broken)


def _resolved(actor: str | None) -> str:
    from ._runtime import resolve_actor  # The runtime is slow to import.

    return resolve_actor(actor)


def _reviewable(workspace: Workspace, id: int, outcome: Status) -> Evaluation:
    if not (found := workspace.store.evaluations([id])):
        advice = f"`{workspace.command} review list` shows the ids"
        raise AutonomyError(f"there is no evaluation {id}; {advice}")
    [evaluation] = found
    if evaluation.erased:
        raise AutonomyError(f"the post of evaluation {id} was erased")
    if evaluation.status is Status.PENDING:
        [candidate] = workspace.store.candidates([evaluation.candidate_id])
        if candidate.evaluation_id != id:
            latest = candidate.evaluation_id
            raise AutonomyError(f"the post of evaluation {id} was judged again, as {latest}")
        return evaluation
    reviews = PaaReviews.select().where(PaaReviews.evaluation_id == id)
    if evaluation.status is Status.SURFACED and motions_behind(workspace, [id]):
        return evaluation
    was_decided = outcome is Status.DECLINED or sql_store(workspace).db.count(reviews)
    if not (evaluation.status is outcome and was_decided):
        raise AutonomyError(f"evaluation {id} is {evaluation.status}, and waits for no review")
    return evaluation


def _record(workspace: Workspace, evaluation_id: int, passed: bool, actor: str) -> int:
    row = {"evaluation_id": evaluation_id, "passed": passed, "actor": actor}
    return int(sql_store(workspace).db.insert(PaaReviews, **row, at=workspace.now()))


def _grade(
    workspace: Workspace, id: int, grade: Mapping[str, object], source: Source, actor: str
) -> None:
    state_manager(workspace).save(Submission(id, grade, True), source=source, grader=actor)
