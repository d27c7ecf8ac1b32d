"""The review queue: drafts that wait for approval, and a sample of those that did not."""

from collections.abc import Collection, Iterator
from itertools import chain, islice
from typing import Any, Literal

from attrs import frozen

from scout_core import Evaluation, Row, Search, Status, Workspace, sha256
from scout_store_sql.api import sql_store

from ._tables import PaaReviews, PaaUnattended


@frozen
class Review:
    evaluation: Evaluation
    kind: Literal["pending", "sample"]
    """A sample has surfaced already. Declining it demotes the task."""
    correction: str | None = None

    @property
    def text(self) -> str:
        """The reply to show, which is the one that an approval approves."""
        return reply_text(self.evaluation, self.correction)

    @property
    def text_sha256(self) -> str:
        return sha256(self.text)


def reply_text(evaluation: Evaluation, correction: str | None) -> str:
    return correction or (evaluation.draft.render(evaluation.dossier) if evaluation.draft else "")


def review_queue(
    workspace: Workspace,
    *,
    project: str | None = None,
    limit: int | None = None,
    skip: Collection[int] = (),
) -> list[Review]:
    """Samples come first, since autonomy rests on them, and each kind is best first.

    A post that is done, muted or graded not relevant is left out.
    """
    searches = [*_samples(workspace, project), _pending(project)]
    rows = chain(*(workspace.reader.find(each, limit and limit + len(skip)) for each in searches))
    return list(islice((_review(row) for row in rows if row.evaluation.id not in skip), limit))


def count_waiting(workspace: Workspace, project: str | None = None) -> int:
    return sum(map(workspace.reader.count, [*_samples(workspace, project), _pending(project)]))


def _review(row: Row) -> Review:
    is_pending = row.evaluation.status is Status.PENDING
    return Review(row.evaluation, "pending" if is_pending else "sample", row.correction)


def _pending(project: str | None) -> Search:
    return Search(view="open", project=project, statuses=[Status.PENDING])


def _samples(workspace: Workspace, project: str | None) -> Iterator[Search]:
    if ids := sql_store(workspace).db.column(unreviewed_samples()):
        yield Search(view="open", project=project, statuses=[Status.SURFACED], ids=ids)


def unreviewed_samples() -> Any:
    return PaaUnattended.select(PaaUnattended.evaluation_id).where(
        PaaUnattended.sampled,
        PaaUnattended.evaluation_id.not_in(PaaReviews.select(PaaReviews.evaluation_id)),
    )
