"""Reads threads: to show them, to keep their replies, and to say which are worth following."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import Any

from attrs import evolve
from peewee import JOIN, fn

from scout_core import Dossier, Evaluation, Post, Thread

from ._database import Database
from ._hashes import fingerprint, name_key
from ._tables import Candidates, PostRevisions, Posts, ThreadPosts

_MOST_FOLLOWED = 500

_THREADED = ThreadPosts.select(ThreadPosts.thread).join(Posts, on=Posts.id == ThreadPosts.post_key)


def threads_with(db: Database, posts: Iterable[Post]) -> set[str]:
    prints = {fingerprint(post.platform, post.id) for post in posts}
    return {row.thread for row in db.rows_in(_THREADED, Posts.fingerprint, prints)}


def members(db: Database, threads: Iterable[str], project: str, *columns: Any) -> list[list[Any]]:
    """Each thread's posts, in order. The project's candidate is joined, if the post has one."""
    own = (Candidates.post_key == Posts.id) & (Candidates.project == project)
    query = _THREADED.select_extend(
        ThreadPosts.post_key, Posts.fingerprint, Posts.parent_fingerprint, Posts.created_at,
        Posts.stored_at, *columns,
    ).join(Candidates, JOIN.LEFT_OUTER, on=own)  # fmt: skip
    return [_in_order(rows) for rows in _by_thread(db, query, threads)]


def _by_thread(db: Database, query: Any, threads: Iterable[str]) -> Iterable[list[Any]]:
    found = defaultdict(list)
    for row in db.rows_in(query, ThreadPosts.thread, threads):
        found[row.thread].append(row)
    return found.values()


def _in_order(rows: Sequence[Any]) -> list[Any]:
    """By time, except that a post never comes before its parent. Parents may form a cycle."""
    by_time = sorted(rows, key=lambda row: (row.created_at or row.stored_at, row.post_key))
    unplaced, ordered = {row.fingerprint: row for row in rows}, []
    for row in by_time:
        chain, key = [], row.fingerprint
        while key in unplaced:
            chain.append(unplaced.pop(key))
            key = chain[-1].parent_fingerprint
        ordered += reversed(chain)
    return ordered


def team_keys(*dossiers: Dossier) -> set[str]:
    return {name_key(name) for dossier in dossiers for name in dossier.team}


def is_by(row: Any, authors: Collection[str]) -> bool:
    return row.author_key in authors or row.author_name_key in authors


def evaluation_ids(db: Database, evaluations: Sequence[Evaluation]) -> dict[int, list[int]]:
    keys = {each.post_key for each in evaluations}
    query = ThreadPosts.select(ThreadPosts.post_key, ThreadPosts.thread)
    threads = dict(db.rows_in(query, ThreadPosts.post_key, keys))
    threaded = [each for each in evaluations if each.post_key in threads]
    found = {each.id: [each.id] for each in evaluations}
    for project in {each.project for each in threaded}:
        own = [each for each in threaded if each.project == project]
        wanted = {threads[each.post_key] for each in own}
        read = members(db, wanted, project, Candidates.evaluation_id)
        by_thread = {rows[0].thread: rows for rows in read}
        for each in own:
            rows = by_thread.get(threads[each.post_key], ())
            ids = (each.id if row.post_key == each.post_key else row.evaluation_id for row in rows)
            found[each.id] = [id for id in ids if id] or [each.id]
    return found


def related(db: Database, project: str, posts: Sequence[Post]) -> list[Post]:
    own = (Candidates.post_key == Posts.id) & (Candidates.project == project)
    query = Posts.select(Posts.platform, Posts.native_id, Posts.author, Posts.author_id)
    query = query.join(Candidates, on=own).where(~Posts.erased)
    parents = {fingerprint(post.platform, post.parent_id) for post in posts if post.parent_id}
    found = [
        Post(text="", platform=platform, id=id, author=author, author_id=author_id)
        for platform, id, author, author_id in db.rows_in(query, Posts.fingerprint, parents)
    ]
    named = {fingerprint(post.platform, post.thread_id): post for post in posts if post.thread_id}
    first = _THREADED.select_extend(fn.MIN(Posts.native_id)).join(Candidates, on=own)
    for key, id in db.rows_in(first.group_by(ThreadPosts.thread), ThreadPosts.thread, named):
        found.insert(0, evolve(named[key], text="", id=id, author="", author_id=""))
    return found


def to_follow(db: Database, dossiers: Sequence[Dossier], since: datetime) -> list[Thread]:
    team, projects = team_keys(*dossiers), [dossier.project for dossier in dossiers]
    own = (Candidates.post_key == Posts.id) & Candidates.project.concat("").in_(projects)
    query = (
        _THREADED.select_extend(
            ThreadPosts.name, Posts.platform, Posts.native_id, Posts.author_key,
            Posts.author_name_key, Posts.created_at, Posts.stored_at, Candidates.relevant,
            Candidates.waiting, PostRevisions.live,
        )
        .join(Candidates, on=own)
        .join(PostRevisions, on=PostRevisions.id == Candidates.revision_id)
        .where(ThreadPosts.from_source, ThreadPosts.name != "")
        .order_by(ThreadPosts.post_key)
    )  # fmt: skip
    active = _by_thread(db, query, _lately_active(db, projects, team, since))
    threads = (_to_follow(rows, team) for rows in active)
    return [thread for thread in threads if thread and thread.active_at > since]


def _lately_active(db: Database, projects: list[str], team: set[str], since: datetime) -> set[str]:
    """The threads of the latest posts that are relevant, wait to be judged, or are the team's."""
    candidates = Candidates.select(Candidates.post_key).where(Candidates.project.in_(projects))
    relevant = candidates.where(Candidates.relevant, Candidates.found_at >= since)
    by_team = Posts.author_key.in_(list(team)) | Posts.author_name_key.in_(list(team))
    latest: list[Any] = [
        relevant.order_by(Candidates.found_at.desc()),
        candidates.where(Candidates.waiting).order_by(Candidates.id.desc()),
        Posts.select(Posts.id).where(by_team, Posts.stored_at >= since).order_by(Posts.id.desc()),
    ]
    keys = {key for query in latest for key in db.column(query.limit(_MOST_FOLLOWED))}
    query = ThreadPosts.select(ThreadPosts.thread)
    return {row.thread for row in db.rows_in(query, ThreadPosts.post_key, keys)}


def _to_follow(rows: Sequence[Any], team: set[str]) -> Thread | None:
    answers = [row for row in rows if is_by(row, team)]
    others = [row for row in rows if not is_by(row, team)]
    wanted = [row for row in others if row.relevant or row.waiting]
    if not (wanted and any(row.live for row in rows)):
        return None
    return Thread(
        platform=rows[0].platform,
        id=rows[0].name,
        # A date is its author's claim, and must not keep a thread followed for ever.
        active_at=max(min(r.created_at or r.stored_at, r.stored_at) for r in answers + wanted),
        team_post_ids=tuple(dict.fromkeys(row.native_id for row in answers)),
        post_ids=tuple(dict.fromkeys(row.native_id for row in others if row.live)),
    )
