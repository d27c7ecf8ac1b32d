"""Reads a post together with the project's keyword hits that are most like it.

One short post says little about which sense it means. Hits in one sense lie close together, and
their average shows plainly what they are about. None of this depends on a fitted weight.
"""

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from ._encoder import Floats, dots, unit
from ._subject import Measures, Subject

_ROUNDS = 4
_BEST = 0.9
"""The quantile that stands for the hits that fit the dossier best."""


@frozen(eq=False)
class Neighbours:
    """Each array has a row for each post, and a column for each of its nearest hits."""

    rows: NDArray[np.int_]
    shares: Floats
    """A row sums to nearly 1 if the neighbours are close, and to 0 if there are none."""

    def total(self, values: Floats) -> Floats:
        """For each post, the neighbours' values times their shares."""
        shares = self.shares.reshape(*self.shares.shape, *[1] * (values.ndim - 1))
        return np.asarray((shares * values[self.rows]).sum(axis=1))


@frozen(eq=False)
class Context:
    """Some posts, as they look among the hits."""

    measures: Measures
    neighbours: Neighbours
    to_fields: Floats
    """Averaged with the neighbours'."""
    foreign: Floats
    """How plainly the post and its neighbours are about another field."""
    less_similar: Floats
    """How much further from the dossier they are than the hits that fit it best."""
    more_lowercase: Floats
    """How much less often they capitalise the name than the hits that do so most."""


class HitGraph:
    """Links each of a profile's hits to the nearest others."""

    def __init__(self, hits: Measures, subject: Subject) -> None:
        self.hits, self.subject = hits, subject
        given = self._given = subject.given
        self.trust = len(hits) / (len(hits) + given.few_hits)
        self._centre = given.centring * self.trust * hits.vectors.mean(axis=0)
        self._centred = unit(hits.vectors - self._centre)
        self._neighbours = self._nearest(hits)
        self._traits = self.smoothed(_traits(hits))
        self._best_similarity = np.quantile(self._traits[:, 0], _BEST)
        named = self._traits[hits.named, 1]
        self._least_lowercase = np.quantile(named, 1 - _BEST) if len(named) else 1
        self.own = self._context(hits, self._neighbours)
        """The context of the hits themselves."""

    def context(self, posts: Measures) -> Context:
        return self._context(posts, self._nearest(posts))

    def smoothed(self, values: Floats) -> Floats:
        """Average each hit's row with its neighbours', several times over."""
        smoothed = values
        for _ in range(_ROUNDS):
            smoothed = self._blend(values, self._neighbours, smoothed)
        return smoothed

    def _blend(self, own: Floats, neighbours: Neighbours, theirs: Floats) -> Floats:
        smoothing = self._given.smoothing
        kept = 1 - smoothing * neighbours.shares.sum(axis=1, keepdims=True)
        return np.asarray(kept * own + smoothing * neighbours.total(theirs))

    def _context(self, posts: Measures, neighbours: Neighbours) -> Context:
        traits = self._blend(_traits(posts), neighbours, self._traits)
        return Context(
            posts,
            neighbours,
            to_fields=traits[:, 2:],
            foreign=self.subject.fields.lead(traits[:, 2:], self._given.field_noise / 2),
            less_similar=np.maximum(self._best_similarity - traits[:, 0], 0),
            more_lowercase=np.maximum(traits[:, 1] - self._least_lowercase, 0) * posts.named,
        )

    def _nearest(self, posts: Measures) -> Neighbours:
        # A few hits cannot give each one many neighbours that share its sense.
        count = min(self._given.neighbours, max(2, round(len(self.hits) / 5)))
        cosines = np.zeros((len(posts), len(self.hits)), np.float32)
        is_hit = posts.is_hit
        cosines[is_hit] = dots(unit(posts.vectors[is_hit] - self._centre), self._centred)
        cosines[(cosines < 0) | (cosines > self._given.near_copy)] = 0
        rows = np.zeros((len(posts), min(count, len(self.hits))), int)
        rows[is_hit] = np.argsort(-cosines[is_hit], axis=1, kind="stable")[:, :count]
        nearest = np.take_along_axis(cosines, rows, axis=1)
        return Neighbours(rows, nearest / (nearest.sum(1, keepdims=True) + self._given.isolation))


def _traits(posts: Measures) -> Floats:
    return np.column_stack([posts.similarity, posts.lowercase, posts.to_fields])
