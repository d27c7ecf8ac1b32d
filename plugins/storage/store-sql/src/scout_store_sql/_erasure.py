"""Erasure, which blanks what a post said, and retention, which removes its rows."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import Any

from scout_core import Deletion, Erasure

from . import _linking
from ._database import Database
from ._hashes import fingerprint, name_key
from ._tables import (
    Answers,
    Candidates,
    EvaluationNotes,
    Evaluations,
    Labels,
    PostRevisions,
    Posts,
    PrunedCounts,
    Scans,
    ThreadPosts,
)

_NO_PARENT = {
    "parent_id": "",
    "parent_author_id": "",
    "parent_author_key": None,
    "parent_fingerprint": None,
}
_NO_AUTHOR = {"author": "erased", "author_id": "erased", "author_key": "", "author_name_key": ""}


def erase(db: Database, deletions: Sequence[Deletion]) -> Erasure:
    keys, replies = _affected(db, deletions)
    if not keys and not replies:
        return Erasure()
    erasure = erasure_of(db, keys, replies)

    _linking.unlink(db, keys, replies)
    blank_post = Posts.update(
        native_id="erased", url="", created_at=None, erased=True, **_NO_AUTHOR
    )
    db.execute_in(blank_post, Posts.id, keys)
    db.execute_in(PostRevisions.update(text="", links=None), PostRevisions.post_key, keys)
    unlisted = Candidates.update(waiting=False, status=None, relevant=False, surfaced_author=None)
    db.execute_in(unlisted, Candidates.post_key, keys)
    _delete_labels(db, keys)
    notes = EvaluationNotes.evaluation_id
    db.execute_in(EvaluationNotes.delete(), notes, _evaluation_ids(db, keys))

    # A reply holds a copy of its parent's text, and the grounds for judging it may quote that.
    db.execute_in(Posts.update(**_NO_PARENT), Posts.id, keys | replies)
    db.execute_in(PostRevisions.update(parent_text=""), PostRevisions.post_key, keys | replies)
    db.execute_in(EvaluationNotes.update(grounds=None), notes, erasure.evaluation_ids)
    db.after_commit(db.scrub)
    return erasure


def _affected(db: Database, deletions: Sequence[Deletion]) -> tuple[set[int], set[int]]:
    """The keys of the posts to erase, and of the replies to them."""
    prints = {fingerprint(d.platform, d.post_id) for d in deletions if d.platform and d.post_id}
    authors: dict[str | None, set[str]] = defaultdict(set)
    for deletion in deletions:
        if deletion.author and not deletion.post_id:
            authors[deletion.platform].add(name_key(deletion.author))

    posts = Posts.select(Posts.id, Posts.fingerprint, Posts.author_key).where(~Posts.erased)
    found = db.rows_in(posts, Posts.fingerprint, prints)
    replies: list[Any] = []
    for platform, names in authors.items():
        there = posts.where(Posts.platform == platform) if platform else posts
        written = db.rows_in(there, Posts.author_key, names)
        written += db.rows_in(there, Posts.author_name_key, names)
        ids = names | {row.author_key for row in written}
        # Someone who has changed their name wrote the rest under the same id.
        found += db.rows_in(there, Posts.author_key, ids)
        replies += db.rows_in(there, Posts.parent_author_key, ids)
    prints |= {row.fingerprint for row in found}
    replies += db.rows_in(posts, Posts.parent_fingerprint, prints)
    return {row.id for row in found}, {row.id for row in replies}


def erasure_of(db: Database, keys: set[int], replies: Collection[int] = ()) -> Erasure:
    texts = db.rows_in(
        PostRevisions.select(PostRevisions.text_sha256), PostRevisions.post_key, keys
    )
    return Erasure(
        tuple(sorted(keys)),
        tuple(_evaluation_ids(db, keys.union(replies))),
        tuple(sorted({row.text_sha256 for row in texts})),
        tuple(sorted(set(replies) - keys)),
    )


def _evaluation_ids(db: Database, keys: Iterable[int]) -> list[int]:
    rows = db.rows_in(Evaluations.select(Evaluations.id), Evaluations.post_key, keys)
    return sorted(row.id for row in rows)


def _delete_labels(db: Database, keys: Iterable[int]) -> None:
    rows = db.rows_in(Candidates.select(Candidates.id), Candidates.post_key, keys)
    db.execute_in(Labels.delete(), Labels.candidate_id, [row.id for row in rows])


def prune(db: Database, erasure: Erasure) -> None:
    """Remove the posts with their evaluations, and leave counts."""
    keys = erasure.post_keys
    query = Candidates.select(Candidates.found_at, Candidates.project, Candidates.status)
    counts = Counter(
        (row.found_at.date().isoformat(), row.project, row.status)
        for row in db.rows_in(query, Candidates.post_key, keys)
        if row.status
    )
    for (day, project, status), count in counts.items():
        _add_to_pruned(db, day, project, status, count)
    prints = [row[0] for row in db.rows_in(Posts.select(Posts.fingerprint), Posts.id, keys)]
    db.execute_in(Answers.delete(), Answers.fingerprint, prints)
    db.execute_in(Posts.update(expired=True), Posts.id, keys)
    db.execute_in(EvaluationNotes.delete(), EvaluationNotes.evaluation_id, erasure.evaluation_ids)
    _delete_labels(db, keys)
    for table in (Evaluations, Candidates, PostRevisions, ThreadPosts):
        db.execute_in(table.delete(), table.post_key, keys)
    db.execute_in(Posts.delete(), Posts.id, keys)


def _add_to_pruned(db: Database, day: str, project: str, status: str, count: int) -> None:
    """A watch prunes a little after every scan, so a day's count is added to and not repeated."""
    table = PrunedCounts
    same = table.select(table.id).where(table.day == day, table.project == project)
    if row := db.first(same.where(table.status == status).order_by(table.id.desc())):
        db.execute(table.update(count=table.count + count).where(table.id == row.id))
    else:
        db.insert(table, day=day, project=project, status=status, count=count)


def prune_scans(db: Database, before: datetime) -> None:
    """Remove the scans begun before then that no evaluation cites, except for the latest.

    Finding them reads every evaluation, so it is done only after each day's first scan.
    """
    latest = db.rows(Scans.select(Scans.id, Scans.started_at).order_by(Scans.id.desc()).limit(2))
    if len({each.started_at.date() for each in latest}) < 2:
        return
    old = Scans.select(Scans.id).where(Scans.started_at < before, Scans.id < latest[0].id)
    with db.transaction():
        if ids := set(db.column(old)):
            cited = Evaluations.select(Evaluations.scan_id).where(Evaluations.scan_id <= max(ids))
            db.execute_in(Scans.delete(), Scans.id, ids.difference(db.column(cited.distinct())))
