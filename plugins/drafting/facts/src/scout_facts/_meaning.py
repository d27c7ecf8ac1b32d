"""Matching by meaning. No one cosine suits every dossier, so each fact sets its own bar."""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from scout_core import Dossier

from ._topics import Topic, name_pattern, texts_of

type Array = NDArray[np.floating]
type Features = dict[str, Array]
type Embed = Callable[[Sequence[str]], Array]

_NEIGHBOURS = 48
_SHARPNESS = 4
_RIDGE = 0.3
_LEAST_VOTE = 0.03
_USUAL_TIGHTNESS = 0.6


class MeaningIndex:
    def __init__(self, topics: Sequence[Topic], dossier: Dossier, embed: Embed) -> None:
        self._name = name_pattern(dossier)
        [self._name_vector] = embed([dossier.title])
        groups = [texts_of(topic) for topic in topics]
        texts = list(chain(*groups))
        sizes = np.array([len(group) for group in groups])
        self._texts = np.stack(list(map(self._nameless, embed(texts), texts)))
        self._owners = np.repeat(np.arange(len(topics)), sizes)
        by_topic = np.split(self._texts, sizes.cumsum()[:-1])
        self._centres = np.stack([_unit(vectors.mean(axis=0)) for vectors in by_topic])
        self._tightness = np.array([_tightness(vectors) for vectors in by_topic])
        self._scarcity = 1 / sizes

    def confidence(
        self, text: str, passages: Array, overlap: Sequence[float], weights: Mapping[str, float]
    ) -> list[float]:
        """For each topic, the chance that it is what one of the post's passages asks about."""
        logits = [
            sum(weights[name] * values for name, values in features.items())
            for features in self.features(text, passages, overlap)
        ]
        return [float(each) for each in 1 / (1 + np.exp(-np.array(logits).max(axis=0)))]

    def features(self, text: str, passages: Array, overlap: Sequence[float]) -> list[Features]:
        """For each of the post's passages, the signs that it asks about each topic."""
        return [self._signs(self._nameless(passage, text), overlap) for passage in passages]

    def _nameless(self, vector: Array, text: str) -> Array:
        """Take the name out of the vector, not the text, so that no post is embedded again."""
        if not self._name.search(text):
            return vector
        return _unit(vector - (vector @ self._name_vector) * self._name_vector)

    def _signs(self, passage: Array, overlap: Sequence[float]) -> Features:
        votes = self._votes(passage)
        second, first = np.sort(np.append(votes, _LEAST_VOTE))[-2:]
        return {
            "bias": np.ones(len(overlap)),
            "centre": self._centres @ passage,
            "vote": np.log(votes),
            "rival": np.log(np.where(votes == first, second, first)),
            "overlap": np.array(overlap),
            "tightness": self._tightness,
            "scarcity": self._scarcity,
        }

    def _votes(self, passage: Array) -> Array:
        """Kernel ridge regression on the nearest texts. Near copies share a vote, and a passage
        that is far from all of them gives none."""
        cosines = self._texts @ passage
        nearest = np.argsort(-cosines, kind="stable")[:_NEIGHBOURS]
        texts = self._texts[nearest]
        among = _kernel(texts @ texts.T) + _RIDGE * np.eye(len(texts))
        shares = np.linalg.solve(among, _kernel(cosines[nearest]))
        votes = np.bincount(self._owners[nearest], shares, len(self._centres))
        return votes.astype(float).clip(_LEAST_VOTE)


def _unit(vector: Array) -> Array:
    return vector / max(float(np.linalg.norm(vector)), 1e-3)


def _kernel(cosines: Array) -> Array:
    return np.exp(_SHARPNESS * (cosines - 1))


def _tightness(texts: Array) -> float:
    """How near a topic's own texts come to each other, and so how near a post should come."""
    if len(texts) == 1:
        return _USUAL_TIGHTNESS
    sample = texts[:200]
    cosines = sample @ texts.T
    np.fill_diagonal(cosines, -1)
    mean = (cosines.max(axis=1).sum() + _USUAL_TIGHTNESS) / (len(sample) + 1)
    # Unrelated questions must not lower the bar to nothing, nor near copies lift it out of reach.
    return float(np.clip(mean, 0.45, 0.85))
