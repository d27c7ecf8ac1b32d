"""What is learnt: a pure function of a dossier, graded examples, a profile and the model."""

from collections.abc import Sequence

import numpy as np
from attrs import frozen

from scout_core import Case, Dossier, Matcher, Post
from scout_embedding.api import Embedder
from scout_embedding.internal import Profile, Reader, means, probability
from scout_keywords.internal import KeywordMatcher

from ._features import Features, terms_of
from ._fit import Fit, wording_of
from ._grade_weights import grade_weights
from ._regression import Floats, regress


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
    *,
    seen: Sequence[Post] = (),
) -> "Scorer":
    """Learn from examples, and the keywords' senses from the posts `seen`, both oldest first.

    With neither, the scores are those of the dossier alone.
    """
    matcher = matcher or KeywordMatcher([dossier])
    reader = Reader(dossier, embedder, matcher, Profile()).among([(post, None) for post in seen])
    return ProfiledScorer(examples, embedder, reader)


class Scorer:
    """Made by `fit`."""

    def __init__(
        self, dossier: Dossier, examples: Sequence[Example], embedder: Embedder, matcher: Matcher
    ) -> None:
        self._learn(examples, embedder, Reader(dossier, embedder, matcher, Profile()))

    def _learn(self, examples: Sequence[Example], embedder: Embedder, reader: Reader) -> None:
        self._examples, self._embedder, self._reader = examples, embedder, reader
        self._newest_grades = {wording_of(each.post): each for each in examples}

        cases = [self._reader.case(each.post, each.post_key) for each in examples]
        passages, terms = embedder.passages(cases), [terms_of(case) for case in cases]
        priors = np.array([each.lenient_logit for each in self._reader.evidence(cases, passages)])
        names = dict.fromkeys(name for row in terms for name in row)
        columns = {name: column for column, name in enumerate(names)}
        vectors = means(passages) if cases else embedder.vectors([])
        self._graded = Features.of(vectors, terms, columns)

        truths = np.array([each.relevant for each in examples], float)
        counts = grade_weights(self._graded, priors, truths)
        weights = np.zeros(self._graded.width)
        if counts.any():
            weights = regress(self._graded, priors, truths, counts)
        self._residuals = counts * (truths - probability(priors + self._graded.times(weights)))
        settled = {wording: each.relevant for wording, each in self._newest_grades.items()}
        self._fit = Fit(columns, weights, settled)

    def scores(self, posts: Sequence[Post]) -> list[float]:
        """From 0 to 1, as a scan would give them before `exclude`, `mute` and `team`."""
        cases = [self._reader.case(post) for post in posts]
        priors = [
            each.logit for each in self._reader.evidence(cases, self._embedder.passages(cases))
        ]
        return list(map(float, probability(priors + self.shifts(cases, priors))))

    def shifts(self, cases: Sequence[Case], priors: Sequence[float]) -> Floats:
        """What the grades add to the log odds that each case has without them."""
        return self._fit.shifts(cases, self._embedder.vectors(cases), priors)

    def grade_of(self, post: Post) -> Example | None:
        """The newest example that reads the same. It settles the matter."""
        return self._newest_grades.get(wording_of(post))

    def influences(self, post: Post) -> list[tuple[Example, float]]:
        """Each example's share of the post's shift in log odds, the largest first."""
        cases = [self._reader.case(post)]
        features = self._fit.features(cases, self._embedder.vectors(cases))
        likeness = self._graded.times(features.summed(np.ones(1)))
        shares = zip(self._examples, map(float, self._residuals * likeness), strict=True)
        return sorted(shares, key=lambda share: -abs(share[1]))


class ProfiledScorer(Scorer):
    """Starts from a reader that knows the keywords' senses. A reader is not public."""

    def __init__(self, examples: Sequence[Example], embedder: Embedder, reader: Reader) -> None:
        self._learn(examples, embedder, reader)
