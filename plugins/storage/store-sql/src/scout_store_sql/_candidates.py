"""What other plugins ask about candidates as they stand now."""

from collections.abc import Collection, Iterator
from datetime import datetime
from itertools import batched

from scout_core import Evaluation, Query

from ._store import PAGE, SqlStore
from ._tables import Candidates, Posts

_MOST_ATTEMPTS = 2**31 - 1


def newest_pages(store: SqlStore, query: Query) -> Iterator[list[Evaluation]]:
    """Pages of what `store.latest` yields, but with the post that was found last coming first."""
    ids = store.db.column(store.select(query).order_by(Candidates.id.desc()).limit(query.limit))
    for page in batched(ids, PAGE):
        yield [each for each in store.evaluations(page) if not each.erased]


def latest_outcomes(
    store: SqlStore, projects: Collection[str], since: datetime
) -> dict[int, tuple[int | None, bool]]:
    """Map each candidate whose post was stored since then to the id of its latest evaluation
    and whether that is relevant. They are in order of arrival, and erased ones are left out."""
    query = (
        Candidates.select(Candidates.id, Candidates.evaluation_id, Candidates.relevant)
        .join(Posts, on=Posts.id == Candidates.post_key)
        .where(~Posts.erased, Posts.stored_at >= since, Candidates.project.in_(list(projects)))
        .order_by(Candidates.post_key, Candidates.id)
    )
    return {row.id: (row.evaluation_id, row.relevant) for row in store.db.rows(query)}


def newest_candidates(store: SqlStore, project: str, after: int, limit: int) -> list[int]:
    """The ids of the project's latest candidates beyond that id, newest first."""
    query = Candidates.select(Candidates.id).where(
        Candidates.project == project, Candidates.id > after
    )
    return store.db.column(query.order_by(Candidates.id.desc()).limit(limit))


def waiting_sources(store: SqlStore) -> dict[int, str]:
    """Map each waiting candidate to the name of the source that its post came from."""
    query = Candidates.select(Candidates.id, Posts.source).where(Candidates.waiting)
    return dict(store.db.rows(query.join(Posts, on=Posts.id == Candidates.post_key)))


def stop_retrying(store: SqlStore, candidate_ids: Collection[int]) -> None:
    """Keep these candidates out of `waiting`, however high `max_attempts` is set."""
    store.db.execute_in(Candidates.update(attempts=_MOST_ATTEMPTS), Candidates.id, candidate_ids)
