"""What the learner sees of a post. A feature's size is how readily grades may lean on it."""

from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from scout_core import Case
from scout_embedding.api import Vectors
from scout_embedding.internal import stems

type Terms = dict[str, float]

_MEANING = 2.8
_BIAS = 0.5
_ANY_KEYWORD = 1.0
_EACH_KEYWORD = 0.8
_WORDS = 2.2


def terms_of(case: Case) -> Terms:
    """The named features of a post. No word has a space, so the names cannot clash."""
    words = stems(case.post.text)
    terms = dict.fromkeys(sorted(words), _WORDS / max(len(words), 1) ** 0.5)
    terms["any post"] = _BIAS
    if keywords := case.hits.matched:
        terms["any keyword"] = _ANY_KEYWORD
        terms |= {f"keyword {each}": _EACH_KEYWORD for each in keywords}
    return terms


@frozen(eq=False)
class Features:
    """A matrix with a row for each post: a sparse column for each term, then its vector."""

    _dense: Vectors
    _terms: int
    # The sparse cells.
    _rows: NDArray[np.int_]
    _columns: NDArray[np.int_]
    _values: NDArray[np.float64]

    @classmethod
    def of(cls, vectors: Vectors, terms: Sequence[Terms], columns: Mapping[str, int]) -> Self:
        """A term that has no column is left out."""
        rows = np.repeat(np.arange(len(terms)), [len(row) for row in terms])
        places = np.array([columns.get(name, -1) for row in terms for name in row], int)
        values = np.array([value for row in terms for value in row.values()])
        known, dense = places >= 0, vectors * np.float32(_MEANING)
        return cls(dense, len(columns), rows[known], places[known], values[known])

    @property
    def width(self) -> int:
        return self._terms + int(self._dense.shape[1])

    def rows_from(self, start: int) -> "Features":
        kept = self._rows >= start
        cells = self._rows[kept] - start, self._columns[kept], self._values[kept]
        return Features(self._dense[start:], self._terms, *cells)

    def times(self, weights: NDArray[np.float64]) -> NDArray[np.float64]:
        """A number for each row, which to the last bit depends on that row alone."""
        sparse = np.bincount(self._rows, self._values * weights[self._columns], len(self._dense))
        dense = np.einsum("ij,j->i", self._dense, weights[self._terms :].astype(np.float32))
        return np.asarray(sparse + dense, np.float64)

    def summed(self, amounts: NDArray[np.float64]) -> NDArray[np.float64]:
        """The sum of the rows, each times its amount."""
        sparse = np.bincount(self._columns, self._values * amounts[self._rows], self._terms)
        dense = np.einsum("ij,i->j", self._dense, amounts.astype(np.float32))
        return np.concatenate([sparse, dense], dtype=np.float64)
