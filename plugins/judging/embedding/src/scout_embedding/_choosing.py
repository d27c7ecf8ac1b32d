"""Decides which posts belong to a group that someone chose to keep or to drop."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from scout_core import Case

from ._encoder import Floats, dots
from ._profile import Choice, text_hash

_NEAREST = 3
_LEAST_CLOSENESS = 0.5
"""A post must be this near to the group, as a share of how near its own hits are to each other."""


class Boundary:
    def __init__(self, choice: Choice, inside: Floats, outside: Floats) -> None:
        """`inside` and `outside` are the vectors of the choice's samples."""
        self.choice, self._inside, self._outside = choice, inside, outside
        pairs = dots(inside, inside)[~np.eye(len(inside), dtype=bool)]
        self._least = _LEAST_CLOSENESS * max(float(pairs.mean()), 0.1) if len(pairs) else np.inf

    def holds(self, cases: Sequence[Case], vectors: Floats) -> NDArray[np.bool_]:
        """The hits that were there at the time stay where they were. A later one belongs if it is
        nearer to the group than to the keyword's other hits, and is not in some new sense."""
        choice, inside = self.choice, dots(vectors, self._inside)
        is_like = inside.sum(axis=1) / max(len(self._inside), 1) >= self._least
        is_like &= _closeness(inside) > _closeness(dots(vectors, self._outside))
        return np.array(
            [
                choice.keyword in case.hits.matched
                and (digest := text_hash(case.post)) not in choice.outside
                and (like or digest in choice.inside)
                for case, like in zip(cases, is_like, strict=True)
            ],
            bool,
        )


def _closeness(cosines: Floats) -> Floats:
    nearest = np.sort(cosines, axis=1)[:, -_NEAREST:]
    return np.asarray(nearest.sum(axis=1) / max(nearest.shape[1], 1))
