"""What a fit leaves: weights, and the texts that grades have settled. It can be stored."""

from collections.abc import Mapping, Sequence

import numpy as np
from attrs import frozen

from scout_core import Case, Post, canonical_json, sha256
from scout_embedding.api import Vectors

from ._features import Features, terms_of
from ._regression import Floats

_GRADED = 2.2
"""The least log odds, either way, of a post that has itself been graded: 9 to 1."""


def wording_of(post: Post) -> str:
    return sha256(canonical_json([post.text, post.parent_text, post.links]))[:16]


@frozen(eq=False)
class Fit:
    columns: Mapping[str, int]
    weights: Floats
    settled: Mapping[str, bool]
    """The newest grade of each wording."""

    def features(self, cases: Sequence[Case], vectors: Vectors) -> Features:
        return Features.of(vectors, [terms_of(case) for case in cases], self.columns)

    def shifts(self, cases: Sequence[Case], vectors: Vectors, priors: Sequence[float]) -> Floats:
        """What the grades add to each case's log odds."""
        shifts = self.features(cases, vectors).times(self.weights)
        for row, (case, prior) in enumerate(zip(cases, priors, strict=True)):
            if (relevant := self.settled.get(wording_of(case.post))) is not None:
                sign = 1 if relevant else -1
                shifts[row] = sign * max(sign * shifts[row], _GRADED - sign * prior)
        return np.asarray(shifts)
