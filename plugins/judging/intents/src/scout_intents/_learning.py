"""Bends a model towards an operator's corrections, by kernel logistic regression.

An operator corrects only mistakes, which are no fair sample of a project's posts. So a correction
counts by the square of a post's similarity to it, and leaves unrelated posts as they were.
"""

from collections.abc import Sequence

import numpy as np

from . import INTENTS
from ._features import Features
from ._model import Matrix, Model, softmax

_BUCKETS = 2**13
_STRENGTH = 15
_STEPS = 200


class CorrectedModel:
    def __init__(
        self, prior: Model, features: Sequence[Features], vectors: Matrix, intents: Sequence[str]
    ) -> None:
        self._prior, self._vectors = prior, vectors
        self._words = np.zeros((_BUCKETS, len(features)), np.float32)
        for column, (buckets, values) in enumerate(map(_unit, features)):
            self._words[buckets, column] = values
        kernel = np.array(list(map(self._kernel, features, vectors)))
        logits = prior.logits(features, vectors)
        wanted = np.eye(len(INTENTS), dtype=np.float32)[list(map(INTENTS.index, intents))]
        self._weights = np.zeros_like(wanted)
        rate = 1 / (1 + kernel.sum(axis=1, keepdims=True) / 2)
        for _ in range(_STEPS):
            error = wanted - softmax(logits + kernel @ self._weights)
            self._weights += rate * (error - self._weights)

    def logits(self, features: Sequence[Features], vectors: Matrix) -> Matrix:
        shifts = [row @ self._weights for row in map(self._kernel, features, vectors)]
        return self._prior.logits(features, vectors) + np.array(shifts, np.float32)

    def _kernel(self, features: Features, vector: Matrix) -> Matrix:
        buckets, values = _unit(features)
        similarity = values @ self._words[buckets]
        if vector.size:
            similarity = (similarity + self._vectors @ vector) / 2
        return np.asarray(_STRENGTH * similarity.clip(0) ** 2, np.float32)


def _unit(features: Features) -> tuple[np.ndarray, Matrix]:
    """The post's own features, in fewer buckets and at length 1."""
    buckets, values = features.particular()
    distinct, places = np.unique(buckets % _BUCKETS, return_inverse=True)
    summed = np.bincount(places, values)
    return distinct, (summed / np.linalg.norm(summed)).astype(np.float32)
