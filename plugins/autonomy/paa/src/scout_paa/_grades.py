"""What a grade means for oversight: it may review a draft, or take an approved correction away."""

from collections.abc import Iterator, Sequence

from scout_core import Status, Workspace, log, sha256
from scout_grading.api import Graded
from scout_store_sql.api import sql_store

from ._queue import reply_text
from ._records import AUTOMATIC
from ._review import change_status
from ._tables import PaaApprovedTexts, PaaReviews
from ._unattended import did_demote, motions_behind, withdraw
from ._wording import DEMOTION_NOTICE

_REOPENED = (
    "The correction that was approved is gone, so the draft of evaluation {} waits for approval "
    "again."
)
_STANDS = "The grade is undone, but evaluation {} stays {}."


def note_grades(workspace: Workspace, grades: Sequence[Graded]) -> list[str]:
    """Act on grades that were given or undone, and tell the grader what followed."""
    notices = list(_consequences(workspace, grades))
    if notices:
        sql_store(workspace).db.after_commit(lambda: log.warning("%s", "\n".join(notices)))
    return notices


def _consequences(workspace: Workspace, grades: Sequence[Graded]) -> Iterator[str]:
    by_id = {each.about.evaluation_id: each for each in grades}
    query = PaaReviews.select(PaaReviews.evaluation_id, PaaReviews.passed).order_by(PaaReviews.id)
    reviewed = dict(sql_store(workspace).db.rows_in(query, PaaReviews.evaluation_id, by_id))
    unattended = motions_behind(workspace, by_id)
    for id, motion_id in unattended.items():
        _count_as_review(workspace, by_id[id], motion_id, reviewed.get(id))
    if did_demote(workspace, unattended):
        yield DEMOTION_NOTICE
    decided = {id: passed for id, passed in reviewed.items() if id not in unattended}
    reopened = _reopen(workspace, {id: by_id[id] for id in decided})
    for id, passed in decided.items():
        if id in reopened:
            yield _REOPENED.format(id)
        elif by_id[id].needs_regrade:
            yield _STANDS.format(id, "approved" if passed else "declined")


def _count_as_review(
    workspace: Workspace, graded: Graded, motion_id: str, last_review: bool | None
) -> None:
    passed, id = graded.relevant and graded.draft_accepted, graded.about.evaluation_id
    if graded.needs_regrade or passed in (None, last_review):
        return
    review = {"passed": passed, "actor": graded.row["grader"] or "", "at": workspace.now()}
    sql_store(workspace).db.insert(PaaReviews, evaluation_id=id, **review)
    if not passed:
        withdraw(workspace, motion_id, id, f"grade_revisions:{graded.revision_id}")


def _reopen(workspace: Workspace, grades: dict[int, Graded]) -> set[int]:
    """Without its correction, a draft would surface in words that nobody approved."""
    table = PaaApprovedTexts
    uncorrected = [id for id, each in grades.items() if each.needs_regrade or not each.correction]
    query = table.select(table.evaluation_id, table.text_sha256)
    approved = set(sql_store(workspace).db.rows_in(query, table.evaluation_id, uncorrected))
    reopened = set()
    for each in workspace.store.evaluations(sorted({id for id, _ in approved})):
        is_approved = (each.id, sha256(reply_text(each, None))) in approved
        if each.status is Status.SURFACED and not is_approved:
            change_status(workspace, each, Status.PENDING, AUTOMATIC)
            reopened.add(each.id)
    return reopened
