"""Puts each post in its thread: the one that its source names, or else that of its parents.

Posts arrive in any order, so a thread is provisionally named after the furthest parent that is
known, and is merged into another when that parent turns out to have one.
"""

from collections.abc import Collection, Iterable, Mapping
from itertools import batched
from typing import Any, NamedTuple

from peewee import JOIN

from scout_core import Workspace

from ._database import Database
from ._hashes import fingerprint
from ._schema import Schema
from ._tables import Posts, ThreadPosts

_LINKED_AT_ONCE = 5000

_POSTS = (
    Posts.select(
        Posts.id, Posts.fingerprint, Posts.platform, Posts.native_id, Posts.parent_id,
        Posts.parent_fingerprint, ThreadPosts.thread, ThreadPosts.name, ThreadPosts.from_source,
    )
    .join(ThreadPosts, JOIN.LEFT_OUTER, on=ThreadPosts.post_key == Posts.id)
    .where(~Posts.erased)
)  # fmt: skip


class _Thread(NamedTuple):
    """A row of `ThreadPosts`, less its post."""

    thread: str
    name: str
    from_source: bool


class _Merges:
    """A union-find over threads. One that a source has named is never merged into another."""

    def __init__(self) -> None:
        self.into: dict[str, _Thread] = {}

    def find(self, found: _Thread) -> _Thread:
        passed = []
        while not found.from_source and found.thread in self.into:
            passed.append(found.thread)
            found = self.into[found.thread]
        self.into.update(dict.fromkeys(passed, found))
        return found

    def merge(self, lower: _Thread, upper: _Thread) -> None:
        lower, upper = self.find(lower), self.find(upper)
        if lower.from_source:
            lower, upper = upper, lower
        if not lower.from_source and (upper.from_source or upper.thread != lower.thread):
            self.into[lower.thread] = upper


def link(db: Database, named: Mapping[int, str]) -> None:
    """Link these posts to their parents. Each key has its source's `thread_id`, or else ''."""
    posts = db.rows_in(_POSTS, Posts.id, named)
    parents = {post.parent_fingerprint for post in posts} - {None}
    rows = {row.fingerprint: row for row in db.rows_in(_POSTS, Posts.fingerprint, parents) + posts}
    threads = {key: _thread_of(row) for key, row in rows.items()}
    merges = _Merges()
    for key, given in _given(db, posts, named).items():
        merges.merge(threads[key], given)
        threads[key] = given
    for post in posts:
        if parent := post.parent_fingerprint:
            unseen = _Thread(parent, post.parent_id, False)
            merges.merge(threads[post.fingerprint], threads.get(parent, unseen))

    provisional = ThreadPosts.select().where(~ThreadPosts.from_source)
    moved = {
        row.post_key: merges.find(_thread_of(row))
        for row in db.rows_in(provisional, ThreadPosts.thread, list(merges.into))
    }
    added = {}
    for key, row in rows.items():
        if not row.thread:
            added[row.id] = merges.find(threads[key])
        elif (now := merges.find(threads[key])) != _thread_of(row):
            moved[row.id] = now
    db.update_many(ThreadPosts, _as_rows(moved))
    db.insert_many(ThreadPosts, _as_rows(added))


def _thread_of(row: Any) -> _Thread:
    if row.thread:
        return _Thread(row.thread, row.name, row.from_source)
    return _Thread(row.fingerprint, row.native_id, False)


def _given(db: Database, posts: Iterable[Any], named: Mapping[int, str]) -> dict[str, _Thread]:
    """The threads that sources have named, by post. The id of an erased post is not kept as one."""
    fresh = [post for post in posts if named[post.id] and not post.from_source]
    keys = {post.id: fingerprint(post.platform, named[post.id]) for post in fresh}
    query = Posts.select(Posts.fingerprint).where(Posts.erased)
    erased = {row[0] for row in db.rows_in(query, Posts.fingerprint, set(keys.values()))}
    return {
        post.fingerprint: _Thread(key, "" if key in erased else named[post.id], True)
        for post, key in zip(fresh, keys.values(), strict=True)
    }


def _as_rows(threads: Mapping[int, _Thread]) -> list[dict[str, Any]]:
    return [{"post_key": key, **thread._asdict()} for key, thread in threads.items()]


def replies_to(db: Database, fingerprints: Collection[str]) -> list[int]:
    rows = db.rows_in(Posts.select(Posts.id), Posts.parent_fingerprint, fingerprints)
    return [row.id for row in rows]


def schema(_: Workspace) -> Schema:
    return Schema([ThreadPosts], on_create=_link_stored)


def _link_stored(db: Database) -> None:
    """Give threads to the posts of a store that had none."""
    replies = db.column(Posts.select(Posts.id).where(Posts.parent_fingerprint.is_null(False)))
    for some in batched(sorted(replies), _LINKED_AT_ONCE):
        link(db, dict.fromkeys(some, ""))


def unlink(db: Database, erased: Collection[int], replies: Collection[int]) -> None:
    """Take erased posts out of their threads, and blank the names that are those posts' ids."""
    ids = db.rows_in(Posts.select(Posts.fingerprint), Posts.id, erased)
    ids += db.rows_in(Posts.select(Posts.parent_fingerprint), Posts.id, replies)
    db.execute_in(ThreadPosts.update(name=""), ThreadPosts.thread, {row[0] for row in ids} - {None})
    db.execute_in(ThreadPosts.delete(), ThreadPosts.post_key, erased)
