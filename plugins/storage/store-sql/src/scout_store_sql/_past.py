"""What other plugins ask about past scans, and the dossiers and evaluations that they stored."""

from collections.abc import Collection, Iterator
from datetime import datetime

from peewee import fn

from scout_core import Dossier, Evaluation, Status

from . import _evaluations
from ._store import PAGE, SqlStore
from ._tables import Candidates, DossierRevisions, Evaluations, Scans


def latest_scan(store: SqlStore, purpose: str) -> int | None:
    """The id of the latest scan that was begun for this purpose."""
    query = Scans.select(Scans.id).where(Scans.purpose == purpose).order_by(Scans.id.desc())
    return row.id if (row := store.db.first(query)) else None


def scan_start_times(store: SqlStore, scan_ids: Collection[int]) -> dict[int, datetime]:
    return dict(store.db.rows_in(Scans.select(Scans.id, Scans.started_at), Scans.id, scan_ids))


def dossier_revisions(store: SqlStore, revisions: Collection[str]) -> list[Dossier]:
    """The stored dossiers that have these revision hashes."""
    query = DossierRevisions.select(DossierRevisions.id)
    ids = [row.id for row in store.db.rows_in(query, DossierRevisions.revision, revisions)]
    return list(_evaluations.read_dossiers(store.db, ids).values())


def drafted_pages(store: SqlStore, since: datetime | None = None) -> Iterator[list[Evaluation]]:
    """Pages of the evaluations that have a draft, usable or not, oldest first."""
    query = Evaluations.select(Evaluations.id).where(Evaluations.draft_sha256.is_null(False))
    query = query.where(Evaluations.evaluated_at >= since) if since else query
    query, last = query.order_by(Evaluations.id).limit(PAGE), 0
    while ids := store.db.column(query.where(Evaluations.id > last)):
        yield store.evaluations(ids)
        last = ids[-1]


def last_drafts(store: SqlStore, start: datetime, end: datetime) -> list[Evaluation]:
    """For each project, the last draft that passed the gates between these times."""
    passed = Evaluations.status.in_([each.value for each in Status if each.passed_gates])
    query = Evaluations.select(fn.MAX(Evaluations.id)).group_by(Candidates.project)
    query = query.join(Candidates, on=Candidates.id == Evaluations.candidate_id)
    query = query.where(passed, Evaluations.evaluated_at.between(start, end))
    return store.evaluations(store.db.column(query))


def judged_before(store: SqlStore, evaluation_ids: Collection[int]) -> set[int]:
    """Those that judge a text that already had an outcome. An edit or a retry has had none."""
    new, old = Evaluations, Evaluations.alias()
    same_text = (old.post_key == new.post_key) & (old.revision_id == new.revision_id)
    query = (
        new.select(new.id)
        .join(old, on=same_text & (old.candidate_id == new.candidate_id) & (old.id < new.id))
        .where(old.status.not_in([Status.FAILED.value, Status.DRAFTING_FAILED.value]))
    )
    return {row.id for row in store.db.rows_in(query, new.id, evaluation_ids)}
