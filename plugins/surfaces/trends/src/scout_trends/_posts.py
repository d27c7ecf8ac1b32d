"""The posts that themes and bursts are found in."""

from collections.abc import Iterable
from datetime import datetime

from scout_core import Evaluation, Search, Workspace

MOST_POSTS = 1000
"""Grouping compares every pair, so it takes only a project's best."""


def read_posts(workspace: Workspace, search: Search) -> list[Evaluation]:
    """Leave out what an operator has rejected. A post that is done or answered still counts."""
    rows = workspace.reader.find(search, MOST_POSTS)
    return [row.evaluation for row in rows if row.graded_relevant is not False and not row.muted]


def written_at(evaluation: Evaluation) -> datetime:
    """A post with no date, or with one in the future, counts as written when it was judged."""
    return min(evaluation.post.created_at or evaluation.evaluated_at, evaluation.evaluated_at)


def author_of(evaluation: Evaluation) -> str:
    """One name on several platforms is taken for one person, so that cross-posts count once."""
    return evaluation.post.author_id.lstrip("@").casefold()


def count_authors(posts: Iterable[Evaluation]) -> int:
    return len(set(map(author_of, posts)))
