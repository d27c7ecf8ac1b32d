"""Ranks passages for a question, by meaning and by shared words. Nothing here does I/O."""

import math
from collections.abc import Collection, Mapping

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

type Numbers = NDArray[np.floating]

SHOWN = 3

_SATURATION, _LENGTH_SHARE = 1.2, 0.75  # BM25's usual k1 and b.
_USUAL_TERMS = 50
"""A longer passage matches more by chance. A shorter one gains nothing, or stubs would win."""
_LEAST_COSINE = 0.15
"""Below this, a passage that shares no word with the question is not worth showing."""
_CHANGELOG = 2.0
"""What a page of release notes loses. It names everything, and most of that is out of date."""


@frozen
class Fit:
    """Log odds, from `python -m benchmarks.answers fit`. docs/reference/answers.md says on what."""

    weights: Mapping[str, float]
    """Of each sign that a passage is the right one."""
    score: float
    lead: float
    least: float
    """The first passage is likely right once its score and its lead, so weighted, reach this."""


BY_MEANING = Fit(
    {"best": 4.01, "mean": 4.72, "first": 7.18, "words": 9.98, "length": -0.87}, 0.268, 0.470, 4.59
)
FITTED_MODEL = "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"
"""The embedding model for which `BY_MEANING` was fitted."""
BY_WORDS = Fit({"words": 25.37, "length": -0.76}, 0.204, 0.410, 4.05)


@frozen
class Ranking:
    best: list[tuple[int, int]]
    """Best first: a passage's number, and the place in it of the excerpt to show."""
    confident: bool


class Index:
    """Every excerpt of a project's docs, in order. Passages are numbered from 0."""

    def __init__(
        self,
        layout: NDArray[np.uint32],
        terms: NDArray[np.uint32],
        vectors: Numbers | None,
        changelog: NDArray[np.bool_],
    ) -> None:
        """`vectors` must have unit rows. `changelog` has an item for each passage."""
        places, sizes = layout.T.astype(np.int64)
        self._starts = np.flatnonzero(places == 0)
        self._ends = np.append(self._starts[1:], len(places))
        self._passage_of = np.cumsum(places == 0) - 1
        self._terms, self._term_ends = terms, np.cumsum(sizes)
        # numpy sorts 16-bit numbers in linear time, so terms are looked up by their low bits.
        self._order = np.argsort(low_bits := terms.astype(np.uint16), kind="stable")
        self._buckets = np.append(0, np.bincount(low_bits, minlength=2**16).cumsum())
        self._lengths = np.add.reduceat(sizes, self._starts)
        self._excess = np.log(np.maximum(self._lengths / _USUAL_TERMS, 1))
        self._changelog = changelog
        self._vectors = vectors
        if vectors is not None:
            self._mean_lengths = np.linalg.norm(np.add.reduceat(vectors, self._starts), axis=1)

    def rank(self, terms: Collection[int], vector: Numbers | None) -> Ranking:
        fit = BY_WORDS if vector is None else BY_MEANING
        signs, excerpts = self.signs(terms, vector)
        scores = sum(
            (weight * signs[name] for name, weight in fit.weights.items()),
            start=-_CHANGELOG * self._changelog,
        )
        worthy = np.flatnonzero((signs["words"] > 0) | (signs.get("best", 0) >= _LEAST_COSINE))
        order = worthy[np.argsort(-scores[worthy], kind="stable")[:SHOWN]]
        best = [(int(p), int(excerpts[self._starts[p] : self._ends[p]].argmax())) for p in order]
        if not best:
            return Ranking([], confident=False)
        score, lead = score_and_lead(scores, order[0])
        return Ranking(best, confident=fit.score * score + fit.lead * lead >= fit.least)

    def rank_unfitted(self, terms: Collection[int], vector: Numbers | None) -> Ranking:
        """Another model's cosines still order passages, but only words can give confidence."""
        best, by_words = self.rank(terms, vector).best, self.rank(terms, None)
        return Ranking(best, by_words.confident and by_words.best[0][0] == best[0][0])

    def signs(
        self, terms: Collection[int], vector: Numbers | None
    ) -> tuple[dict[str, Numbers], Numbers]:
        """Each sign for each passage, and how well each excerpt fits."""
        words, excerpts = self._shared_words(terms)
        signs = {"words": words, "length": self._excess}
        if vector is None or self._vectors is None:
            return signs, excerpts
        cosines = self._vectors @ vector
        signs |= {
            "best": np.maximum.reduceat(cosines, self._starts),
            "mean": np.add.reduceat(cosines, self._starts) / self._mean_lengths.clip(1e-6),
            "first": cosines[self._starts],
        }
        return signs, cosines + excerpts / 2

    def _shared_words(self, terms: Collection[int]) -> tuple[Numbers, Numbers]:
        """Each passage's BM25, as a share of the most that it could be, and each excerpt's share
        of the question's terms."""
        count = len(self._starts)
        passages, excerpts = np.zeros(count), np.zeros(len(self._passage_of))
        relative = self._lengths / max(self._lengths.mean(), 1)
        damping = _SATURATION * (1 - _LENGTH_SHARE + _LENGTH_SHARE * relative)
        most = math.log(1 + count)  # As if it had one more rare term, since one word proves little.
        for term in sorted(terms):
            places = self._order[self._buckets[term % 2**16] : self._buckets[term % 2**16 + 1]]
            holders = np.searchsorted(self._term_ends, places[self._terms[places] == term], "right")
            which, times = np.unique(self._passage_of[holders], return_counts=True)
            rarity = math.log(1 + (count - len(which) + 0.5) / (len(which) + 0.5))
            passages[which] += rarity * times / (times + damping[which])
            excerpts[holders] += rarity
            most += rarity
        return passages / most, excerpts / most


def score_and_lead(scores: Numbers, first: int) -> tuple[float, float]:
    """The lead is over the next passage, or over a score of 0 where there is none so good."""
    return float(scores[first]), float(scores[first] - np.delete(scores, first).max(initial=0))


def without(direction: Numbers, vectors: Numbers) -> Numbers:
    """Unit rows with a direction taken out, as the project's name must be: every page has it."""
    rest = vectors - np.multiply.outer(vectors @ direction, direction)
    rest /= np.sqrt(np.einsum("ij,ij->i", rest, rest)).clip(1e-3)[:, None]
    return rest
