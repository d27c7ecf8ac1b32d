"""Counts the relevant posts that were written in a period."""

from datetime import datetime

from peewee import JOIN, fn

from scout_store_sql.api import Database
from scout_store_sql.api import tables as core

from ._selection import Candidates, Labels, Selection

type Volume = dict[tuple[str, str | None], int]


def volume(
    db: Database, selection: Selection, label: str, since: datetime, end: datetime
) -> Volume:
    posts = core.Posts
    own_label = (Labels.candidate_id == Candidates.id) & (Labels.name == label)
    written = fn.COALESCE(posts.created_at, posts.stored_at)
    start, stop = map(posts.stored_at.db_value, (since, end))
    query = (
        Candidates.select(posts.platform, Labels.value, fn.COUNT(Candidates.id))
        .join_from(Candidates, posts, on=posts.id == Candidates.post_key)
        .join_from(Candidates, Labels, JOIN.LEFT_OUTER, on=own_label)
        .where(Candidates.relevant, Candidates.project == selection.search.project)
        .where(Candidates.found_at >= since, *selection.not_rejected())
        # A date is its author's claim. One in the future counts as the time of storing.
        .where(written >= start, posts.stored_at >= since)
        .where((written < stop) | (posts.stored_at < end))
        .group_by(posts.platform, Labels.value)
    )
    return {(platform, value): count for platform, value, count in db.rows(query)}
