"""The relevant posts that no fact answered, in groups that one fact might answer."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from itertools import batched, islice
from math import log
from typing import Any

from attrs import frozen

from scout_core import Case, Dossier, Evaluation, Query, Status, Workspace
from scout_facts.internal import embedder_for_facts, terms, unanswered
from scout_grading.api import standing_grades
from scout_store_sql.api import sql_store
from scout_store_sql.api import tables as core

MOST_POSTS = 2000
"""Grouping compares every pair, so it takes only a project's newest."""

_CUT_BY_MEANING, _CUT_BY_WORDS = 0.45, 0.1
_CHARACTERS_READ = 1000
_NEAR = 0.3


@frozen
class Gap:
    project: str
    label: str
    """The few words that set these posts apart. They are the posts' words, so hostile text."""
    posts: Sequence[Evaluation]
    """The most typical first."""
    nearest_fact: str | None
    """One that came close for most of them, and may only lack their way of asking."""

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
    """The one with most authors comes first. Raises `ConfigError` for no such project."""
    dossier = workspace.dossier(project)
    if not (posts := list(islice(_unanswered(workspace, project, since), MOST_POSTS))):
        return []
    spellings = [_spellings(each.post.text, dossier) for each in posts]
    spread = Counter(term for each in spellings for term in each)
    found = [
        Gap(
            project,
            _label([spellings[index] for index in group], spread, len(posts)),
            [posts[index] for index in group],
            _nearest_fact([posts[index] for index in group], dossier),
        )
        for group in _groups(workspace, dossier, posts, spellings)
    ]
    return sorted(found, key=lambda gap: (-gap.authors, -len(gap.posts), -gap.posts[0].id))


def _unanswered(workspace: Workspace, project: str, since: datetime | None) -> Iterator[Evaluation]:
    """Newest first, but for those that an operator graded as not relevant."""
    store = sql_store(workspace)
    query = store.select(Query(project=project, statuses=[Status.ABSTAINED], since=since))
    for ids in batched(store.db.column(query.order_by(core.Candidates.id.desc())), 500):
        page = [each for each in store.evaluations(ids) if not each.erased and unanswered(each)]
        grades = standing_grades(workspace, page)
        yield from (each for each in page if each.id not in grades or grades[each.id].relevant)


def _groups(
    workspace: Workspace,
    dossier: Dossier,
    posts: Sequence[Evaluation],
    spellings: Sequence[Mapping[str, str]],
) -> list[list[int]]:
    from ._clusters import clusters, cosines_by_meaning, cosines_by_words  # numpy is slow to load.

    if (embedder := embedder_for_facts(workspace)) is None:
        return clusters(cosines_by_words(spellings), _CUT_BY_WORDS)
    vectors = embedder.vectors([Case(e.post, dossier, post_key=e.post_key) for e in posts])
    [name] = embedder.embed([dossier.title])
    return clusters(cosines_by_meaning(vectors, name), _CUT_BY_MEANING)


def _spellings(text: str, dossier: Dossier) -> dict[str, str]:
    """The text's terms but for the project's name, each with a word that spells it."""
    name = terms(f"{dossier.title} {dossier.project}")
    words = re.findall(r"\w+", re.sub(r"https?://\S+|@\S+", "", text[:_CHARACTERS_READ]).lower())
    return {term: word for word in words for term in sorted(terms(word) - name)}


def _label(group: Sequence[Mapping[str, str]], spread: Mapping[str, int], total: int) -> str:
    counts = Counter(term for each in group for term in each)
    shared = [term for term in counts if len(term) > 1 and counts[term] >= min(2, len(group))]
    best = sorted(shared, key=lambda term: -counts[term] * log((total + 1) / spread[term]))[:3]
    spelt = (next(each[term] for each in group if term in each)[:30] for term in best)
    return ", ".join(dict.fromkeys(spelt))


def _nearest_fact(posts: Sequence[Evaluation], dossier: Dossier) -> str | None:
    near = Counter(
        id
        for each in posts
        for verdict in each.verdicts
        for id, confidence in verdict.details.get("nearest_facts", {}).items()
        if confidence >= _NEAR and dossier.fact(id)
    )
    return next((id for id, count in near.most_common(1) if count > len(posts) / 2), None)
