"""Reads the candidates that a scan is to assess, and tells which have changed meanwhile."""

from collections.abc import Sequence

from peewee import JOIN

from scout_core import Candidate

from . import _labels, _posts, _replies
from ._database import Database
from ._tables import Candidates, PostRevisions, Posts, ThreadPosts


def candidates(db: Database, ids: Sequence[int]) -> list[Candidate]:
    query = Candidates.select(
        Candidates.id,
        Candidates.project,
        Candidates.post_key,
        Candidates.revision_id,
        Candidates.evaluation_id,
        Candidates.waiting,
    )
    rows = {row.id: row for row in db.rows_in(query, Candidates.id, ids)}
    named_thread = (ThreadPosts.post_key == Posts.id) & ThreadPosts.from_source
    # Apart, so that a post is read once, and not once for each project.
    revisions = (
        PostRevisions.select(PostRevisions.id, *_posts.POST_COLUMNS, ThreadPosts.name)
        .join(Posts, on=Posts.id == PostRevisions.post_key)
        .join(ThreadPosts, JOIN.LEFT_OUTER, on=named_thread)
        .where(~Posts.erased)
    )
    found = db.rows_in(revisions, PostRevisions.id, {r.revision_id for r in rows.values()})
    posts = {row.id: _posts.post_from(row, row.name or "") for row in found}
    judged = [row.id for row in rows.values() if row.evaluation_id]
    corrected = _labels.corrections(db, judged)
    follow_ups = _replies.marked(db, rows)
    return [
        Candidate(
            id,
            row.project,
            posts[row.revision_id],
            *row[2:],
            corrections=corrected[id],
            follow_up=id in follow_ups,
        )
        for id in ids
        if (row := rows.get(id)) and row.revision_id in posts
    ]


def unchanged(db: Database, candidates: Sequence[Candidate]) -> set[int]:
    query = (
        Candidates.select(Candidates.id, Candidates.revision_id, Candidates.evaluation_id)
        .join(Posts, on=Posts.id == Candidates.post_key)
        .where(~Posts.erased)
    )
    stored = set(db.rows_in(query, Candidates.id, [each.id for each in candidates]))
    same = {c.id for c in candidates if (c.id, c.revision_id, c.evaluation_id) in stored}
    unmarked = [c.id for c in candidates if not c.follow_up]
    return same - _replies.marked(db, unmarked)
