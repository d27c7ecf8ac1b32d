"""Counts over the stored outcomes, for pages that report on them."""

from collections import Counter
from collections.abc import Collection
from datetime import date, datetime

from peewee import SQL, Case, Value, fn

from scout_core import Evaluation, Status

from ._store import SqlStore
from ._tables import Candidates, Evaluations, PrunedCounts


def counts_by_day(store: SqlStore, since: datetime) -> Counter[tuple[date, Status]]:
    """How many posts were found on each day in UTC, once for each project, pruned ones too."""
    day = fn.SUBSTR(Candidates.found_at, 1, 10)
    stored = Candidates.select(day, Candidates.status, fn.COUNT(Candidates.id))
    stored = stored.where(_found_since(since)).group_by(SQL("1"), SQL("2"))
    pruned = PrunedCounts.select(PrunedCounts.day, PrunedCounts.status, PrunedCounts.count)
    pruned = pruned.where(PrunedCounts.day >= f"{since:%Y-%m-%d}")
    counts = Counter[tuple[date, Status]]()
    for found, status, number in [*store.db.rows(stored), *store.db.rows(pruned)]:
        counts[date.fromisoformat(str(found)[:10]), Status(status)] += number
    return counts


def counts_by_keyword_hit(store: SqlStore, since: datetime) -> Counter[tuple[str, bool, bool]]:
    """How many posts were found, by project, whether they have a keyword, and relevance."""
    has_keyword = Case(None, [(Evaluations.keywords != Value("[]", converter=False), 1)], 0)
    query = (
        Candidates.select(
            Candidates.project, has_keyword, Candidates.relevant, fn.COUNT(Candidates.id)
        )
        .join(Evaluations, on=Evaluations.id == Candidates.evaluation_id)
        .where(_found_since(since), Candidates.status != Status.FAILED.value)
        .group_by(SQL("1"), SQL("2"), SQL("3"))
    )
    rows = store.db.rows(query)
    return Counter({(project, bool(hit), bool(kept)): n for project, hit, kept, n in rows})


def relevant_among(store: SqlStore, candidate_ids: Collection[int]) -> set[int]:
    """Those whose latest evaluation is relevant."""
    query = Candidates.select(Candidates.id, Candidates.relevant)
    return {id for id, kept in store.db.rows_in(query, Candidates.id, candidate_ids) if kept}


def evaluation_history(store: SqlStore, evaluation: Evaluation) -> list[int]:
    """The ids of every evaluation of the same post and project, oldest first."""
    query = Evaluations.select(Evaluations.id).where(
        Evaluations.post_key == evaluation.post_key,
        Evaluations.candidate_id == evaluation.candidate_id,
    )
    return store.db.column(query.order_by(Evaluations.id))


def _found_since(since: datetime) -> object:
    # Both values are named so that the index by day, which begins with them, can be used.
    either = Candidates.relevant.in_([True, False])
    return either & (Candidates.found_at >= since) & Candidates.status.is_null(False)
