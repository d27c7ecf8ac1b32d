"""The grading queue: the best ungraded posts, the most uncertain, and a random tenth."""

from collections.abc import Collection, Iterator
from itertools import chain, zip_longest
from typing import Any, Literal

from attrs import frozen
from peewee import SQL, fn

from scout_core import Evaluation, Query, Status, Workspace
from scout_store_sql.api import sql_store
from scout_store_sql.api import tables as core

from ._tables import Grades

type Reason = Literal["regrade", "best", "uncertain", "random", "draft", "chosen"]

_ROUND: tuple[Reason, ...] = (
    "best", "best", "uncertain", "best", "random", "best", "uncertain", "best", "best", "uncertain",
)  # fmt: skip


@frozen
class Queued:
    evaluation: Evaluation
    reason: Reason

    @property
    def drawn(self) -> bool:
        """Pass this on in the `Submission`."""
        return self.reason == "random"


def queue(
    workspace: Workspace,
    limit: int,
    *,
    project: str | None = None,
    scan_id: int | None = None,
    drafts: bool = False,
    skip: Collection[int] = (),
) -> list[Queued]:
    """What to grade next, but for the evaluations in `skip`.

    With `drafts`, the usable drafts that nobody has accepted or failed, best first.
    """
    store, candidates = sql_store(workspace), core.Candidates
    judged = [status for status in Status if status is not Status.FAILED]
    statuses = [Status.SURFACED, Status.PENDING] if drafts else judged
    pool = store.select(Query(project=project, statuses=statuses, relevant_only=drafts))
    if scan_id is not None:
        scanned = core.Evaluations.select(core.Evaluations.id)
        pool = pool.where(
            candidates.evaluation_id.in_(scanned.where(core.Evaluations.scan_id == scan_id))
        )

    def first(query: Any, *order: Any) -> Iterator[int]:
        yield from store.db.column(query.order_by(*order).limit(limit + len(skip)))

    best_first = (candidates.score.desc(), candidates.id)
    with store.db.snapshot():
        if drafts:
            answered = _grades(Grades.evaluation_id == candidates.evaluation_id)
            answered = answered.where(~_flagged(), Grades.action_judgment.is_null(False))
            ids = first(pool.where(~fn.EXISTS(answered)), *best_first)
            chosen: dict[int, Reason] = {id: "draft" for id in ids if id not in skip}
        else:
            pool = pool.where(~fn.EXISTS(_of_candidate().where(~_flagged())))
            kept, dropped = (pool.where(candidates.relevant == side) for side in (True, False))
            flagged = Grades.select(Grades.post_id).where(_flagged())
            again = pool.where(candidates.post_key.in_(flagged), fn.EXISTS(_of_candidate()))
            # A hash of the post's id knows nothing of its score: see `random_sample`.
            shuffled = pool.join(core.Posts, on=core.Posts.id == candidates.post_key)
            # Either side of the cut, wherever the judge has put it.
            nearest = zip_longest(first(dropped, *best_first), first(kept, candidates.score))
            strands: dict[Reason, Iterator[int]] = {
                "regrade": first(again, *best_first),
                "best": chain(first(kept, *best_first), first(dropped, *best_first)),
                "uncertain": filter(None, chain.from_iterable(nearest)),
                "random": first(shuffled, core.Posts.fingerprint),
            }
            if scan_id is not None:  # One scan's posts are no sample of the project's.
                del strands["random"]
            chosen = _weave(strands, store.db.count(Grades.select()), limit, skip)
        return [Queued(each, chosen[each.id]) for each in store.evaluations(list(chosen)[:limit])]


def _grades(condition: Any) -> Any:
    return Grades.select(SQL("1")).where(condition)


def _flagged() -> Any:
    return Grades.needs_regrade != 0


def _of_candidate() -> Any:
    """The grades of any evaluation of the outer query's post and project."""
    evaluations = core.Evaluations
    return (
        _grades(Grades.post_id == core.Candidates.post_key)
        .join(evaluations, on=evaluations.id == Grades.evaluation_id)
        .where(evaluations.candidate_id == core.Candidates.id)
    )


def _weave(
    strands: dict[Reason, Iterator[int]], graded: int, limit: int, skip: Collection[int]
) -> dict[int, Reason]:
    """Take turns, carrying on from the grades given so far, so that short sittings mix too."""
    chosen: dict[int, Reason] = {id: "regrade" for id in strands["regrade"] if id not in skip}
    for turn in range(graded, graded + limit - len(chosen)):
        reason = _ROUND[turn % len(_ROUND)]
        reason = reason if reason in strands else "best"
        fresh = (id for id in strands[reason] if id not in chosen and id not in skip)
        if (id := next(fresh, None)) is not None:
            chosen[id] = reason
    return chosen
