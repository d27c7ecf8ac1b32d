"""What is learnt: a pure function of a dossier, graded examples and the model."""

from collections.abc import Sequence

import numpy as np
from attrs import frozen

from scout_core import Case, Dossier, Hits, Matcher, Post
from scout_embedding.api import Embedder
from scout_embedding.internal import Reader, means
from scout_keywords.internal import KeywordMatcher

from ._credence import counts_of
from ._features import Features, terms_of
from ._regression import Floats, probability, regress

_GRADED = 2.2
"""The least log odds, either way, of a post that has itself been graded: 9 to 1."""


@frozen
class Example:
    post: Post
    relevant: bool
    evaluation_id: int | None = None
    """The evaluation that was graded, by which `why` names the grade."""
    post_key: int | None = None
    """Given for a stored post, so that its kept vector is used."""


def fit(
    dossier: Dossier,
    examples: Sequence[Example],
    embedder: Embedder,
    matcher: Matcher | None = None,
) -> "Scorer":
    """Learn from examples, oldest first. With none, the scores are those of the dossier alone."""
    return Scorer(dossier, examples, embedder, matcher or KeywordMatcher([dossier]))


class Scorer:
    """Made by `fit`."""

    def __init__(
        self, dossier: Dossier, examples: Sequence[Example], embedder: Embedder, matcher: Matcher
    ) -> None:
        self._dossier, self._examples, self._matcher = dossier, examples, matcher
        self._embedder, self._reader = embedder, Reader(embedder)
        self._last_word = {_wording(each.post): each for each in examples}

        cases = [self._case(each.post, each.post_key) for each in examples]
        passages, priors, terms = embedder.passages(cases), np.zeros(len(cases)), []
        for row, case in enumerate(cases):  # Together, so that a post's words are read once.
            priors[row] = self._reader.logit_of(case, passages[row])
            terms.append(terms_of(case))
        names = dict.fromkeys(name for row in terms for name in row)
        self._columns = {name: column for column, name in enumerate(names)}
        vectors = means(passages) if cases else embedder.vectors([])
        self._graded = Features.of(vectors, terms, self._columns)

        truths = np.array([each.relevant for each in examples], float)
        counts = counts_of(self._graded, priors, truths)
        self._weights = np.zeros(self._graded.width)
        if counts.any():
            self._weights = regress(self._graded, priors, truths, counts)
        self._pulls = counts * (truths - probability(priors + self._graded.times(self._weights)))

    def scores(self, posts: Sequence[Post]) -> list[float]:
        """From 0 to 1, as a scan would give them before `exclude`, `mute` and `team`."""
        cases = [self._case(post) for post in posts]
        priors = self._reader.logits(cases)
        return list(map(float, probability(priors + self.shifts(cases, priors))))

    def shifts(self, cases: Sequence[Case], priors: Sequence[float]) -> Floats:
        """What the grades add to the log odds that the dossier alone gives each case."""
        shifts = self._features(cases).times(self._weights)
        for row, (case, prior) in enumerate(zip(cases, priors, strict=True)):
            if own := self.grade_of(case.post):
                sign = 1 if own.relevant else -1
                shifts[row] = sign * max(sign * shifts[row], _GRADED - sign * prior)
        return shifts

    def grade_of(self, post: Post) -> Example | None:
        """The newest example that reads the same. It settles the matter."""
        return self._last_word.get(_wording(post))

    def influences(self, post: Post) -> list[tuple[Example, float]]:
        """Each example's share of the post's shift in log odds, the largest first."""
        likeness = self._graded.times(self._features([self._case(post)]).summed(np.ones(1)))
        shares = zip(self._examples, map(float, self._pulls * likeness), strict=True)
        return sorted(shares, key=lambda share: -abs(share[1]))

    def _features(self, cases: Sequence[Case]) -> Features:
        terms = [terms_of(case) for case in cases]
        return Features.of(self._embedder.vectors(cases), terms, self._columns)

    def _case(self, post: Post, post_key: int | None = None) -> Case:
        hits = self._matcher.match(post).get(self._dossier.project) or Hits()
        return Case(post, self._dossier, hits, post_key=post_key)


def _wording(post: Post) -> tuple[str, str, tuple[str, ...]]:
    return post.text, post.parent_text, post.links
