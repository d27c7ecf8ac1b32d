"""A linear model of intents, and the file that holds its weights."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from . import INTENTS
from ._features import Features

type Matrix = NDArray[np.float32]

WEIGHTS = Path(__file__).with_name("weights.npz")


@frozen(eq=False)
class Model:
    """Weights, with a column for each intent."""

    words: Matrix
    vector: Matrix
    """A matrix for each form of post. In a model of words alone, these have no rows."""

    def logits(self, features: Sequence[Features], vectors: Matrix) -> Matrix:
        # Row by row, since a product of matrices may round differently in another batch.
        return np.array(
            [
                each.values @ self.words.take(each.buckets, 0) + vector @ self.vector[each.form]
                for each, vector in zip(features, vectors, strict=True)
            ]
        )


@frozen
class Models:
    """The fitted weights. One model reads words alone, and the other also a post's vector."""

    of_words: Model
    with_vector: Model
    embedding_sha256: str
    """The embedding model that `with_vector` was fitted on. It is no use with another."""

    def save(self, path: Path) -> None:
        """Words' weights are kept as bytes, in steps of a sixteenth."""
        np.savez_compressed(
            path,
            of_words=_as_bytes(self.of_words.words),
            with_vector=_as_bytes(self.with_vector.words),
            vector=self.with_vector.vector.astype(np.float16),
            embedding_sha256=self.embedding_sha256,
        )


@cache
def load(path: Path = WEIGHTS) -> Models:
    with np.load(path) as saved:
        vector = saved["vector"].astype(np.float32)
        return Models(
            Model(saved["of_words"] / np.float32(16), vector[:, :0]),
            Model(saved["with_vector"] / np.float32(16), vector),
            str(saved["embedding_sha256"]),
        )


def _as_bytes(weights: Matrix) -> NDArray[np.int8]:
    return np.rint(weights * 16).clip(-127, 127).astype(np.int8)


def likeliest(logits: Matrix) -> list[str]:
    return [INTENTS[best] for best in logits.argmax(axis=1)]


def softmax(logits: Matrix) -> Matrix:
    powers: Matrix = np.exp(logits - logits.max(axis=1, keepdims=True))
    powers /= powers.sum(axis=1, keepdims=True)
    return powers
