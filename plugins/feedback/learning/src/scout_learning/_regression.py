"""Logistic regression that starts from given log odds, and strays only as far as it must."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from scout_embedding.internal import probability

from ._features import Features

type Floats = NDArray[np.float64]

_MOST_STEPS = 30
_TOLERANCE = 1e-3


def regress(features: Features, offsets: Floats, truths: Floats, counts: Floats) -> Floats:
    """The weights that minimise the log loss of `offsets + features @ weights`, with each row
    counted `counts` times, plus half their squared length. By Newton's method."""

    def loss(weights: Floats) -> float:
        logits = offsets + features.times(weights)
        return float(counts @ (np.logaddexp(0, logits) - truths * logits) + weights @ weights / 2)

    weights = np.zeros(features.width)
    for _ in range(_MOST_STEPS):
        chances = probability(offsets + features.times(weights))
        descent = features.summed(counts * (truths - chances)) - weights
        if np.linalg.norm(descent) < _TOLERANCE * np.sqrt(counts.sum()):
            break
        step = _solve(_curvature(features, counts * chances * (1 - chances)), descent)
        before = loss(weights)
        while loss(weights + step) > before:
            step /= 2
        weights += step
    return weights


def _curvature(features: Features, variances: Floats) -> Callable[[Floats], Floats]:
    return lambda direction: features.summed(variances * features.times(direction)) + direction


def _solve(times: Callable[[Floats], Floats], target: Floats) -> Floats:
    """Roughly the x with `times(x) == target`, by conjugate gradients."""
    solution, rest, direction = np.zeros_like(target), target, target
    for _ in range(_MOST_STEPS):
        image, size = times(direction), rest @ rest
        length = size / (direction @ image)
        solution, rest = solution + length * direction, rest - length * image
        if rest @ rest < 0.01 * (target @ target):
            break
        direction = rest + (rest @ rest) / size * direction
    return solution
