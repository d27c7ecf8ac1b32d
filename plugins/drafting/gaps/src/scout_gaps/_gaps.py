"""The relevant posts that no fact answered, in groups that one fact might answer."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import islice
from typing import Any

from attrs import frozen

from scout_core import Dossier, Evaluation, Query, Status, Workspace, kinds
from scout_facts.api import is_announcement
from scout_store_sql.api import newest_pages, sql_store

from ._grouping import group_by_question, headline

MOST_POSTS = 2000
"""Grouping compares every pair, so it takes only a project's newest."""

_NEAR = 0.3
_NOT_FOR_WANT_OF_A_FACT = ("known_gap", "asks_nothing", "already_said")


@frozen
class Gap:
    project: str
    label: str
    """The start of its most typical post, so it is hostile text."""
    posts: Sequence[Evaluation]
    """The most typical comes first."""
    nearest_fact: str | None
    """This fact came close for most of them, and may only lack their way of asking."""

    @property
    def authors(self) -> int:
        return len({(each.post.platform, each.post.author_id) for each in self.posts})

    def as_json(self) -> dict[str, Any]:
        return {
            "project": self.project,
            "label": self.label,
            "posts": len(self.posts),
            "authors": self.authors,
            "nearest_fact": self.nearest_fact,
            "example": self.posts[0].post.text,
            "evaluation_ids": [each.id for each in self.posts],
        }


def gaps(workspace: Workspace, project: str, *, since: datetime | None = None) -> list[Gap]:
    """The gap with most authors comes first. Raises `ConfigError` for no such project."""
    dossier = workspace.dossier(project)
    posts = list(islice(_unanswered(workspace, project, since), MOST_POSTS))
    found = [
        Gap(project, headline(group), group, _nearest_fact(group, dossier))
        for group in group_by_question(workspace, dossier, posts)
    ]
    return sorted(found, key=lambda gap: (-gap.authors, -len(gap.posts), -gap.posts[0].id))


def _unanswered(workspace: Workspace, project: str, since: datetime | None) -> Iterator[Evaluation]:
    """Yield the newest first, and leave out those that an operator graded as not relevant."""
    query = Query(project=project, statuses=[Status.ABSTAINED], since=since)
    for page in newest_pages(sql_store(workspace), query):
        rows = workspace.reader.rows([each for each in page if _lacks_a_fact(each)])
        yield from (row.evaluation for row in rows if row.graded_relevant is not False)


def _lacks_a_fact(evaluation: Evaluation) -> bool:
    """Whether its drafter abstained for a reason that a new fact could remove."""
    if is_announcement(evaluation.post.text, evaluation.intent):
        return False
    return any(
        verdict.value == "abstain"
        and verdict.by.kind == kinds.DRAFTER.name
        and verdict.details.get("cause") not in _NOT_FOR_WANT_OF_A_FACT
        for verdict in evaluation.verdicts
    )


def _nearest_fact(posts: Sequence[Evaluation], dossier: Dossier) -> str | None:
    near = Counter(
        id
        for each in posts
        for verdict in each.verdicts
        for id, confidence in verdict.details.get("nearest_facts", {}).items()
        if confidence >= _NEAR and dossier.fact(id)
    )
    return next((id for id, count in near.most_common(1) if count > len(posts) / 2), None)
