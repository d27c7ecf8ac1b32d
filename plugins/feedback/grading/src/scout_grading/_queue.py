"""The grading queue: the best ungraded posts, the most uncertain, and a random tenth.

While a project's cut is unsure, the best posts would teach little, and give way to uncertain ones.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, count, zip_longest
from typing import Any, Literal

from attrs import frozen
from peewee import SQL, fn

from scout_core import Evaluation, Query, Status, Workspace
from scout_store_sql.api import Database, sql_store
from scout_store_sql.api import tables as core

from ._tables import Grades

type Reason = Literal["regrade", "best", "uncertain", "random", "draft", "chosen"]

_ROUND: tuple[Reason, ...] = (
    "best", "best", "uncertain", "best", "random", "best", "uncertain", "best", "best", "uncertain",
)  # fmt: skip
_ROUND_WHILE_UNSURE: tuple[Reason, ...] = (
    "best", "uncertain", "uncertain", "uncertain", "random",
    "uncertain", "uncertain", "uncertain", "uncertain", "uncertain",
)  # fmt: skip
_DEPTHS = (0, 0, 0.12, 0.12, 0, 0.03, 0.25, 0.06, 0, 0.25)
"""For each turn while unsure, how far from the cut to ask, as a share of the posts on that side.
The closest calls alone would never show that the cut is in the wrong place."""
_DEEPEST = 400
_NEW = 30
"""A project is new until it has this many grades."""
_RECENT, _MOST_WRONG = 20, 6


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

    With `drafts`, those that passed the gates and that nobody has accepted or failed, best first.
    """
    store, candidates = sql_store(workspace), core.Candidates
    judged = [status for status in Status if status is not Status.FAILED]
    statuses = [status for status in Status if status.passed_gates] if drafts else judged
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
            is_declined = candidates.status == Status.DECLINED.value
            answered = answered.where(~is_declined | (Grades.action_judgment != "accept"))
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
            graded, turns = store.db.count(Grades.select()), _ROUND
            if unsure := _unsure_projects(store.db, pool, project):
                is_unsure, turns = candidates.project.in_(unsure), _ROUND_WHILE_UNSURE
                below = store.db.column(
                    dropped.where(is_unsure).order_by(*best_first).limit(_DEEPEST)
                )
                above = store.db.column(
                    kept.where(is_unsure).order_by(candidates.score, candidates.id).limit(_DEEPEST)
                )
                strands["uncertain"] = chain(
                    _probes(below, above, graded, skip), strands["uncertain"]
                )
            if scan_id is not None:  # One scan's posts are no sample of the project's.
                del strands["random"]
            chosen = _weave(strands, turns, graded, limit, skip)
        return [Queued(each, chosen[each.id]) for each in store.evaluations(list(chosen)[:limit])]


def _unsure_projects(db: Database, pool: Any, project: str | None) -> list[str]:
    """Those with posts to grade that are new, or whose recent grades often overturn the judge."""
    evaluations = core.Evaluations
    newest = (
        Grades.select(Grades.relevance_judgment)
        .join(evaluations, on=evaluations.id == Grades.evaluation_id)
        .order_by(Grades.id.desc())
        .limit(_NEW)
    )

    def is_unsure(name: str) -> bool:
        judgments = db.column(newest.where(evaluations.project == name))
        wrong = sum(each != "correct" for each in judgments[:_RECENT])
        return len(judgments) < _NEW or wrong > _MOST_WRONG

    names = [project] if project else db.column(core.Projects.select(core.Projects.name))
    return [
        n for n in filter(is_unsure, names) if db.first(pool.where(core.Candidates.project == n))
    ]


def _probes(
    dropped: Sequence[int], kept: Sequence[int], graded: int, skip: Collection[int]
) -> Iterator[int]:
    """Posts from each side of the cut in turn, at the `_DEPTHS`. The sides start at the cut."""
    sides = [[id for id in side if id not in skip] for side in (dropped, kept)]
    for turn in count(graded):
        if _ROUND_WHILE_UNSURE[turn % len(_DEPTHS)] == "uncertain":
            if not (side := sides[turn % 2] or sides[1 - turn % 2]):
                return
            # Most dropped posts are nowhere near, so depth is measured by the kept ones.
            yield side.pop(int(_DEPTHS[turn % len(_DEPTHS)] * min(len(side), len(kept))))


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
    strands: dict[Reason, Iterator[int]],
    turns: Sequence[Reason],
    graded: int,
    limit: int,
    skip: Collection[int],
) -> dict[int, Reason]:
    """Take turns, carrying on from the grades given so far, so that short sittings mix too."""
    chosen: dict[int, Reason] = {id: "regrade" for id in strands["regrade"] if id not in skip}
    for turn in range(graded, graded + limit - len(chosen)):
        reason = turns[turn % len(turns)]
        reason = reason if reason in strands else "best"
        fresh = (id for id in strands[reason] if id not in chosen and id not in skip)
        if (id := next(fresh, None)) is not None:
            chosen[id] = reason
    return chosen
