"""Computes precision, recall, F1 and average precision, with intervals for differences."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from attrs import fields_dict, frozen
from numpy.typing import NDArray

type Floats = NDArray[np.float64]

RESAMPLES = 2000
_CELLS = 250_000  # Resamples are drawn in blocks of this many weights, to bound memory.


@frozen
class Outcome:
    """One post's label, and what an evaluator made of it."""

    relevant: bool
    predicted: bool
    score: float
    project: str = ""


@frozen
class Metrics:
    """A metric whose denominator is zero is 0, as in scikit-learn."""

    precision: float
    recall: float
    f1: float
    average_precision: float


@frozen
class Interval:
    """A candidate's figure less the baseline's, and the bounds of its 95% interval."""

    difference: float
    low: float
    high: float


def measure(outcomes: Sequence[Outcome]) -> Metrics:
    """Average the projects' metrics, so that each project counts equally whatever its size."""
    return Metrics(*_figures(outcomes).tolist())


def paired_bootstrap(
    baseline: Sequence[Outcome], candidate: Sequence[Outcome], *, seed: int = 0
) -> dict[str, Interval]:
    """An interval for each field of `Metrics`, from the same posts in the same order.

    Posts are resampled within each project, and both evaluators are scored on each resample.
    """
    if [(o.project, o.relevant) for o in baseline] != [(o.project, o.relevant) for o in candidate]:
        raise ValueError("a paired comparison needs the same posts, in the same order")
    random = np.random.default_rng(seed)
    differences = []
    for first, second in zip(_rankings(baseline), _rankings(candidate), strict=True):
        size, blocks = first.size, []
        step = max(1, _CELLS // size)
        for start in range(0, RESAMPLES, step):
            draws = random.integers(size, size=(min(step, RESAMPLES - start), size))
            weights = np.array([np.bincount(draw, minlength=size) for draw in draws], dtype=float)
            blocks.append(second.figures(weights) - first.figures(weights))
        differences.append(np.concatenate(blocks))
    spread = np.mean(differences, axis=0) if differences else np.zeros((1, 4))
    bounds = np.quantile(spread, [0.025, 0.975], axis=0)
    columns = np.vstack([_figures(candidate) - _figures(baseline), bounds]).T.tolist()
    return {name: Interval(*row) for name, row in zip(fields_dict(Metrics), columns, strict=True)}


def precision_curve(outcomes: Sequence[Outcome], points: int) -> list[float]:
    """Return the mean precision in equal steps of recall. The area is the average precision."""
    recalls = (np.arange(points) + 0.5) / points
    curves = []
    for ranking in _rankings(outcomes):
        [precision], [recall] = ranking.curve(np.ones((1, ranking.size)))
        curves.append(precision[np.searchsorted(recall, recalls).clip(max=len(recall) - 1)])
    return [float(value) for value in np.mean(curves, axis=0)]


class _Ranking:
    """One project's outcomes. Each row of `weights` says how often each post is counted."""

    def __init__(self, outcomes: Sequence[Outcome]) -> None:
        self.size = len(outcomes)
        self._relevant = np.array([outcome.relevant for outcome in outcomes], dtype=bool)
        self._predicted = np.array([outcome.predicted for outcome in outcomes], dtype=bool)
        scores = np.array([outcome.score for outcome in outcomes], dtype=float)
        self._order = np.argsort(-scores)
        # No threshold separates equal scores, so the curve has one point for each run of them.
        self._cuts = np.append(np.flatnonzero(np.diff(scores[self._order])), self.size - 1)

    def curve(self, weights: Floats) -> tuple[Floats, Floats]:
        ranked = weights[:, self._order]
        taken = ranked.cumsum(axis=1)[:, self._cuts]
        found = (ranked * self._relevant[self._order]).cumsum(axis=1)[:, self._cuts]
        return _share(found, taken), _share(found, found[:, -1:])

    def figures(self, weights: Floats) -> Floats:
        found, taken, wanted = (
            weights[:, mask].sum(axis=1)
            for mask in (self._relevant & self._predicted, self._predicted, self._relevant)
        )
        precision, recall = self.curve(weights)
        average = (np.diff(recall, prepend=0) * precision).sum(axis=1)
        f1 = _share(2 * found, taken + wanted)
        return np.column_stack([_share(found, taken), _share(found, wanted), f1, average])


def _rankings(outcomes: Sequence[Outcome]) -> list[_Ranking]:
    projects = defaultdict(list)
    for outcome in outcomes:
        projects[outcome.project].append(outcome)
    return [_Ranking(each) for each in projects.values()]


def _figures(outcomes: Sequence[Outcome]) -> Floats:
    rows = [ranking.figures(np.ones((1, ranking.size)))[0] for ranking in _rankings(outcomes)]
    return np.asarray(np.mean(rows, axis=0)) if rows else np.zeros(4)


def _share(part: Floats, whole: Floats) -> Floats:
    return part / np.maximum(whole, 1)  # Both are counts, so a whole of 0 has a part of 0.
