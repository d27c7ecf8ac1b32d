"""Sorts each keyword's hits into groups that a person can recognise, and keep or drop."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from scout_core import Dossier, Workspace, canonical_json, sha256

from . import EMBEDDER
from ._embedder import Embedder
from ._encoder import Floats, means, unit, without
from ._judge import judge_of
from ._profile import Choice, Hit, text_hash
from ._profiles import Profiles, are_relevant
from ._prose import prose
from ._wording import stem, words

type Rows = NDArray[np.int_]

_SAMPLES = 3
_WORDS, _WORDS_TRIED = 6, 150
_SMALLEST, _SMALLEST_SHARE = 4, 0.06
_FILLER = ("the", "and", "for", "with", "about", "this", "that", "you", "have", "what")
_FILLER_WEIGHT = 0.25
_DISTINCT = 0.45
"""Two groups are shown apart if the cosine between their centres is below this."""


@frozen(kw_only=True)
class Group:
    id: str
    """A hash of the keyword and the hits, so that a choice applies to the group that was seen."""
    keyword: str
    hits: Sequence[Hit]
    """The most typical come first. A choice stays in force when none of its hits is left."""
    words: Sequence[str]
    relevant: int
    """How many of the hits are relevant, as their latest evaluations have it."""
    choice: Choice | None

    @property
    def kept(self) -> bool:
        return self.choice.keep if self.choice else 2 * self.relevant >= len(self.hits)

    @property
    def samples(self) -> list[str]:
        return [each.post.text for each in self.hits[:_SAMPLES]]


def groups_of(workspace: Workspace, dossier: Dossier) -> list[Group]:
    """By keyword, the largest first. There are none until the embedding judge has had hits."""
    if not Profiles(workspace).sample_of(dossier):
        return []  # A workspace that judges by keywords must not download the model for this.
    judge, embedder = judge_of(workspace), workspace.get(EMBEDDER, "embedding")
    judge.profiles.refresh([dossier], None)
    reader = judge.reader(dossier)
    if not (graph := reader.graph):
        return []
    cases = [case for _, case in reader.hits]
    evidence = reader.evidence(cases, passages := embedder.passages(cases))
    hits = [hit for hit, _ in reader.hits]
    relevant = are_relevant(workspace, hits)
    whole = means(passages)
    vectors, smoothed = graph.hits.vectors, graph.smoothed(graph.hits.vectors)

    def group(keyword: str, rows: Rows, choice: Choice | None) -> Group:
        centre = unit(vectors[rows].sum(axis=0))
        members = [hits[row] for row in rows[np.argsort(-vectors[rows] @ centre, kind="stable")]]
        digest = sha256(canonical_json([keyword, sorted(text_hash(m.post) for m in members)]))
        return Group(
            id=choice.group_id if choice else digest[:6],
            keyword=keyword,
            hits=members,
            words=_telling_words(members, keyword, whole[rows].sum(axis=0), embedder),
            relevant=sum(bool(relevant[row]) for row in rows),
            choice=choice,
        )

    groups: list[Group] = []
    is_kept = np.array([each.unchosen_logit >= 0 for each in evidence])
    for keyword in dict.fromkeys(each.text for each in dossier.keywords + dossier.weak_keywords):
        has_it = np.array([keyword in case.hits.matched for case in cases])
        found, is_free = [], has_it.copy()
        for choice in (each for each in reader.profile.choices if each.keyword == keyword):
            is_chosen = np.array([each.choice is choice for each in evidence])
            found.append(group(keyword, np.flatnonzero(is_chosen), choice))
            is_free &= ~is_chosen
        # The chosen hits are split with the rest, so that a choice changes no other group.
        smallest = max(_SMALLEST, round(_SMALLEST_SHARE * has_it.sum()))
        for side in (has_it & is_kept, has_it & ~is_kept):
            for rows in _split(np.flatnonzero(side), vectors, smoothed, smallest):
                if is_free[rows].any():
                    found.append(group(keyword, rows[is_free[rows]], None))
        groups += sorted(found, key=lambda each: (-len(each.hits), each.id))
    return groups


def _split(rows: Rows, vectors: Floats, smoothed: Floats, smallest: int) -> Iterator[Rows]:
    """Halve the rows by 2-means, for as long as the halves are about different things."""
    if len(rows) >= 2 * smallest:
        points = smoothed[rows] - smoothed[rows].mean(axis=0)
        side = points @ np.linalg.svd(points, full_matrices=False).Vh[0] > 0
        for _ in range(5):
            if 0 < side.sum() < len(rows):
                one, other = points[side].mean(axis=0), points[~side].mean(axis=0)
                side = (points - (one + other) / 2) @ (one - other) > 0
        if smallest <= side.sum() <= len(rows) - smallest:
            one, other = (unit(vectors[half].mean(axis=0)) for half in (rows[side], rows[~side]))
            if one @ other < _DISTINCT:
                yield from _split(rows[side], vectors, smoothed, smallest)
                yield from _split(rows[~side], vectors, smoothed, smallest)
                return
    if len(rows):
        yield rows


def _telling_words(
    hits: Sequence[Hit], keyword: str, centre: Floats, embedder: Embedder
) -> list[str]:
    """Words that many of the hits use, and that mean what the group does."""
    counts = Counter(w for hit in hits for w in dict.fromkeys(words(prose(hit.post.text)[:2000])))
    own = set(map(stem, words(keyword)))
    common = [
        word
        for word, count in counts.most_common(_WORDS_TRIED)
        if count >= min(2, len(hits) / 4) and 2 < len(word) < 30 and stem(word) not in own
    ]
    vectors, filler = embedder.embed(common), unit(embedder.embed(_FILLER).sum(axis=0))
    # Words such as "the" are near every group's centre, and nearer still to each other.
    leads = vectors @ unit(without(centre, filler)) - _FILLER_WEIGHT * vectors @ filler
    ranked = sorted(zip(common, leads, strict=True), key=lambda w: -w[1] * counts[w[0]] ** 0.25)
    by_stem: dict[str, str] = {}
    for word in (word for word, lead in ranked if lead > 0):
        by_stem.setdefault(stem(word), word)
    return list(by_stem.values())[:_WORDS]
