"""How much each grade counts. People slip, and what they want changes."""

import numpy as np

from scout_embedding.internal import probability

from ._features import Features
from ._regression import Floats, regress

_RELEVANT_WEIGHT = 1.4
"""A queue shows few of the misses, so each relevant post stands for some that nobody saw."""
_FEWEST_OF_EACH = 3
_HALF_LIFE = 1000

_RECENT_HALF_LIFE = 50
_WRONG_WHEN_NEW, _WRONG_WHEN_OLD = 0.1, 0.3

_WINDOWS = [round(25 * 2 ** (step / 2)) for step in range(14)]
_LONGEST_WINDOW = 3200
"""A change of interest that is older than this has faded anyway."""
_WEIGHT_BEFORE_A_CHANGE = 0.02
_CLEARLY_BETTER = 3.0  # In log likelihood: 20 to 1.


def grade_weights(graded: Features, priors: Floats, truths: Floats) -> Floats:
    """A weight for each grade. They come oldest first, and age is measured in grades."""
    ages = np.arange(len(truths), dtype=float)[::-1]
    # Grades that are all one answer show no boundary.
    weights = np.where(truths, _RELEVANT_WEIGHT, 1) * min(
        1, _minority_count(truths) / _FEWEST_OF_EACH
    )
    if not weights.any():
        return weights
    weights *= 0.5 ** (ages / _HALF_LIFE)
    start = max(0, len(truths) - _LONGEST_WINDOW)
    if window := _grades_since_change(
        graded.rows_from(start), priors[start:], truths[start:], weights[start:]
    ):
        weights[ages >= window] *= _WEIGHT_BEFORE_A_CHANGE

    # A first fit, mostly to recent grades, shows which ones are probably slips or out of date.
    recency = 0.5 ** (ages / _RECENT_HALF_LIFE)
    agreement = _agreement(graded, priors, truths, weights * (0.1 + 0.9 * recency))
    wrong = np.interp(recency, [0, 1], [_WRONG_WHEN_OLD, _WRONG_WHEN_NEW])
    correct = agreement * (1 - wrong)
    return weights * correct / (correct + (1 - agreement) * wrong)


def _grades_since_change(
    graded: Features, priors: Floats, truths: Floats, weights: Floats
) -> int | None:
    """If interests have changed, about how many grades have been given since.

    Every second grade is held out. Interests have changed if the grades in a recent window
    predict its held-out ones clearly better than the whole history does. The longer ago the change
    was, the more grades there are to show it, so the old ones do not regain their weight.
    """
    held_out = np.arange(len(truths))[::-1] % 2 == 0

    def losses(window: int) -> Floats:
        start = len(truths) - window
        seen = (weights * ~held_out)[start:]
        agreement = _agreement(graded.rows_from(start), priors[start:], truths[start:], seen)
        return np.where(held_out[start:], -np.log(0.05 + 0.9 * agreement), 0)

    unchanged = losses(len(truths))
    gains = {
        window: float(unchanged[-window:].sum() - losses(window).sum())
        for window in _WINDOWS
        if window < len(truths)
        and _minority_count(truths[-window:][held_out[-window:]]) >= _FEWEST_OF_EACH
    }
    best = max(gains, key=gains.__getitem__, default=None)
    return best if best and gains[best] > _CLEARLY_BETTER else None


def _agreement(graded: Features, priors: Floats, truths: Floats, weights: Floats) -> Floats:
    """The chance that a fit with these weights gives to each grade's answer."""
    chances = probability(priors + graded.times(regress(graded, priors, truths, weights)))
    return np.where(truths, chances, 1 - chances)


def _minority_count(truths: Floats) -> float:
    return float(min(truths.sum(), len(truths) - truths.sum()))
