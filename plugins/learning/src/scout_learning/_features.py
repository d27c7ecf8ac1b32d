"""What the learner sees of a post. A feature's size is how readily grades may lean on it."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from scout_core import Case
from scout_embedding.api import Vectors, stems

type Terms = dict[str, float]

_MEANING = 3.0
_BIAS = 0.5
_ANY_KEYWORD = 0.5
_EACH_KEYWORD = 1.0
_WORDS = 2.0


def terms_of(case: Case) -> Terms:
    """The named features of a post. No word has a space, so the names cannot clash."""
    words = stems(case.post.text)
    terms = dict.fromkeys(sorted(words), _WORDS / max(len(words), 1) ** 0.5)
    terms["any post"] = _BIAS
    if keywords := case.hits.matched:
        terms["any keyword"] = _ANY_KEYWORD
        terms |= {f"keyword {each}": _EACH_KEYWORD for each in keywords}
    return terms


class Features:
    """A matrix with a row for each post: its vector, then a sparse column for each term."""

    def __init__(self, vectors: Vectors, terms: Sequence[Terms], columns: Mapping[str, int]):
        self._dense = vectors * np.float32(_MEANING)
        self._columns = np.array([columns.get(name, -1) for row in terms for name in row], int)
        self._values = np.array([value for row in terms for value in row.values()])
        self._rows = np.repeat(np.arange(len(terms)), [len(row) for row in terms])
        known = self._columns >= 0
        self._rows, self._columns, self._values = (
            each[known] for each in (self._rows, self._columns, self._values)
        )
        self._terms = len(columns)
        self.width = self._terms + vectors.shape[1]

    def times(self, weights: NDArray[np.float64]) -> NDArray[np.float64]:
        """A number for each row, which to the last bit depends on that row alone."""
        sparse = np.bincount(self._rows, self._values * weights[self._columns], len(self._dense))
        dense = np.einsum("ij,j->i", self._dense, weights[self._terms :].astype(np.float32))
        return np.add(sparse, dense, dtype=np.float64)

    def summed(self, amounts: NDArray[np.float64]) -> NDArray[np.float64]:
        """The sum of the rows, each times its amount."""
        sparse = np.bincount(self._columns, self._values * amounts[self._rows], self._terms)
        dense = np.einsum("ij,i->j", self._dense, amounts.astype(np.float32))
        return np.concatenate([sparse, dense], dtype=np.float64)
