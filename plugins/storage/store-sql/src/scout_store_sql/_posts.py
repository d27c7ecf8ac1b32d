"""Stores posts and their revisions, and reads them back."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from attrs import evolve

from scout_core import Arrival, Post, sha256

from . import _linking
from ._database import Database
from ._hashes import fingerprint, name_key
from ._tables import Candidates, PostRevisions, Posts

POST_COLUMNS = (
    Posts.platform, Posts.native_id, Posts.author, Posts.author_id, Posts.created_at, Posts.url,
    Posts.parent_id, Posts.parent_author_id, PostRevisions.text, PostRevisions.parent_text,
    PostRevisions.links,
)  # fmt: skip


def post_from(row: Any, thread_id: str = "") -> Post:
    """The post in a row that has the `POST_COLUMNS`."""
    return Post(
        platform=row.platform,
        id=row.native_id,
        author=row.author,
        author_id=row.author_id,
        created_at=row.created_at,
        url=row.url,
        parent_id=row.parent_id,
        parent_author_id=row.parent_author_id,
        thread_id=thread_id,
        text=row.text,
        parent_text=row.parent_text,
        links=tuple(row.links or ()),
    )


def add_posts(db: Database, arrivals: Sequence[Arrival], now: datetime) -> int:
    arrivals = _without_erased_parents(db, arrivals)
    prints = [fingerprint(each.post.platform, each.post.id) for each in arrivals]
    query = Posts.select(Posts.id, Posts.fingerprint, Posts.erased)
    known = {row.fingerprint: row for row in db.rows_in(query, Posts.fingerprint, set(prints))}
    unseen = {key: each for key, each in zip(prints, arrivals, strict=True) if key not in known}
    new_keys = db.append(Posts, [_post_row(key, each, now) for key, each in unseen.items()])
    old_keys = {key: row.id for key, row in known.items() if not row.erased}
    keys = old_keys | dict(zip(unseen, new_keys, strict=True))
    arrived = [(keys[key], each) for key, each in zip(prints, arrivals, strict=True) if key in keys]

    latest, added = _add_revisions(db, arrived, list(old_keys.values()))
    _queue(db, arrived, list(old_keys.values()), latest)
    named = {key: a.post.thread_id for key, a in arrived if a.post.thread_id or a.post.parent_id}
    _linking.link(db, dict.fromkeys(_linking.replies_to(db, unseen), "") | named)
    return added


def _parent_fingerprint(post: Post) -> str | None:
    return fingerprint(post.platform, post.parent_id) if post.parent_id else None


def _without_erased_parents(db: Database, arrivals: Sequence[Arrival]) -> list[Arrival]:
    """A new reply would otherwise bring an erased post's text back."""
    parents = [_parent_fingerprint(each.post) for each in arrivals]
    query = Posts.select(Posts.fingerprint).where(Posts.erased)
    erased = {row[0] for row in db.rows_in(query, Posts.fingerprint, set(parents) - {None})}
    return [
        evolve(each, post=evolve(each.post, parent_id="", parent_text="", parent_author_id=""))
        if parent in erased
        else each
        for each, parent in zip(arrivals, parents, strict=True)
    ]


def _post_row(key: str, arrival: Arrival, now: datetime) -> dict[str, Any]:
    post = arrival.post
    return {
        "fingerprint": key,
        "platform": post.platform,
        "native_id": post.id,
        "author": post.author,
        "author_id": post.author_id,
        "author_key": name_key(post.author_id),
        "author_name_key": name_key(post.author),
        "parent_author_key": name_key(post.parent_author_id) if post.parent_author_id else None,
        "parent_fingerprint": _parent_fingerprint(post),
        "parent_id": post.parent_id,
        "parent_author_id": post.parent_author_id,
        "url": post.url,
        "created_at": post.created_at,
        "source": arrival.source,
        "stored_at": now,
        "kept": not arrival.live,
    }


def _add_revisions(
    db: Database, arrived: Sequence[tuple[int, Arrival]], old_keys: Sequence[int]
) -> tuple[dict[int, int], int]:
    """Returns each post's latest revision, and how many revisions were added.

    A text that the post has had before is no edit: a replayed stream or file repeats old texts.
    """
    query = PostRevisions.select(
        PostRevisions.id, PostRevisions.post_key, PostRevisions.text_sha256
    )
    stored = db.rows_in(query.order_by(PostRevisions.id), PostRevisions.post_key, old_keys)
    seen = {(row.post_key, row.text_sha256) for row in stored}
    latest = {row.post_key: row.id for row in stored}
    with_text = set(latest)
    rows: list[dict[str, Any]] = []
    for key, arrival in arrived:
        post, digest = arrival.post, sha256(arrival.post.text)
        if (key, digest) not in seen:
            rows.append(
                {
                    "post_key": key,
                    "text_sha256": digest,
                    "text": post.text,
                    "parent_text": post.parent_text,
                    "links": post.links or None,
                    "edited": key in with_text,
                    "live": arrival.live,
                }
            )
            seen.add((key, digest))
            with_text.add(key)
    latest.update(
        zip((row["post_key"] for row in rows), db.append(PostRevisions, rows), strict=True)
    )
    return latest, len(rows)


def _queue(
    db: Database,
    arrived: Sequence[tuple[int, Arrival]],
    old_keys: Sequence[int],
    latest: dict[int, int],
) -> None:
    """Make a waiting candidate of each post that is new to a project, or was edited."""
    query = Candidates.select(
        Candidates.id, Candidates.post_key, Candidates.project, Candidates.revision_id
    )
    stored = db.rows_in(query, Candidates.post_key, old_keys)
    edited = [
        {"id": row.id, "revision_id": latest[row.post_key], "waiting": True, "attempts": 0}
        for row in stored
        if row.revision_id != latest[row.post_key]
    ]
    db.update_many(Candidates, edited)
    queued = {(row.post_key, row.project) for row in stored}
    fresh = {
        (key, project): {
            "post_key": key,
            "project": project,
            "revision_id": latest[key],
            "backfill": arrival.backfill,
        }
        for key, arrival in arrived
        for project in arrival.projects
        if (key, project) not in queued
    }
    db.insert_many(Candidates, list(fresh.values()))
