"""Erasure, which blanks what a post said, and retention, which removes its rows."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from scout_core import Deletion, Erasure

from ._database import Database
from ._posts import fingerprint, name_key
from ._tables import (
    Answers,
    Candidates,
    EvaluationNotes,
    Evaluations,
    PostRevisions,
    Posts,
    PrunedCounts,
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

    blank_post = Posts.update(
        native_id="erased", url="", created_at=None, erased=True, **_NO_AUTHOR
    )
    db.execute_in(blank_post, Posts.id, keys)
    db.execute_in(PostRevisions.update(text="", links=None), PostRevisions.post_key, keys)
    unlisted = Candidates.update(waiting=False, status=None, relevant=False, surfaced_author=None)
    db.execute_in(unlisted, Candidates.post_key, keys)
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


def prune(db: Database, erasure: Erasure) -> None:
    """Remove the posts with their evaluations, and leave counts."""
    keys = erasure.post_keys
    query = Candidates.select(Candidates.found_at, Candidates.project, Candidates.status)
    counts = Counter(
        (row.found_at.date().isoformat(), row.project, row.status)
        for row in db.rows_in(query, Candidates.post_key, keys)
        if row.status
    )
    rows = [
        {"day": day, "project": project, "status": status, "count": count}
        for (day, project, status), count in counts.items()
    ]
    db.insert_many(PrunedCounts, rows)
    prints = [row[0] for row in db.rows_in(Posts.select(Posts.fingerprint), Posts.id, keys)]
    db.execute_in(Answers.delete(), Answers.fingerprint, prints)
    db.execute_in(Posts.update(expired=True), Posts.id, keys)
    db.execute_in(EvaluationNotes.delete(), EvaluationNotes.evaluation_id, erasure.evaluation_ids)
    for table in (Evaluations, Candidates, PostRevisions):
        db.execute_in(table.delete(), table.post_key, keys)
    db.execute_in(Posts.delete(), Posts.id, keys)
