"""How much each grade counts. People slip, and what they want changes."""

import numpy as np

from ._features import Features
from ._regression import Floats, probability, regress

_RELEVANT_COUNTS = 1.4
"""A queue shows few of the misses, so each relevant post stands for some that nobody saw."""
_FEWEST_OF_EACH = 3
_HALF_LIFE = 1000

_RECENT_HALF_LIFE = 50
_WRONG_WHEN_NEW, _WRONG_WHEN_OLD = 0.1, 0.3

_ERAS = [round(25 * 2 ** (step / 2)) for step in range(14)]
_MEMORY = 3200
"""A change of interest that is older than this has faded anyway."""
_BYGONE = 0.02
_CLEARLY_BETTER = 3.0  # In log likelihood: 20 to 1.


def counts_of(graded: Features, priors: Floats, truths: Floats) -> Floats:
    """A count for each grade. They come oldest first, and age is measured in grades."""
    ages = np.arange(len(truths), dtype=float)[::-1]
    # Grades that are all one answer show no boundary.
    counts = np.where(truths, _RELEVANT_COUNTS, 1) * min(1, _rarer(truths) / _FEWEST_OF_EACH)
    if not counts.any():
        return counts
    counts *= 0.5 ** (ages / _HALF_LIFE)
    start = max(0, len(truths) - _MEMORY)
    if era := _era(graded.rows_from(start), priors[start:], truths[start:], counts[start:]):
        counts[ages >= era] *= _BYGONE

    # A first fit, mostly to recent grades, shows which ones are probably slips or out of date.
    recency = 0.5 ** (ages / _RECENT_HALF_LIFE)
    agreement = _agreement(graded, priors, truths, counts * (0.1 + 0.9 * recency))
    wrong = np.interp(recency, [0, 1], [_WRONG_WHEN_OLD, _WRONG_WHEN_NEW])
    sound = agreement * (1 - wrong)
    return counts * sound / (sound + (1 - agreement) * wrong)


def _era(graded: Features, priors: Floats, truths: Floats, counts: Floats) -> int | None:
    """If interests have changed, about how many grades have been given since.

    Every second grade is held out. Interests have changed if a recent era's own grades predict
    its held-out ones clearly better than the whole history does. The longer an era has lasted, the
    more there are to show it, so the past does not creep back.
    """
    held_out = np.arange(len(truths))[::-1] % 2 == 0

    def losses(era: int) -> Floats:
        start = len(truths) - era
        seen = (counts * ~held_out)[start:]
        agreement = _agreement(graded.rows_from(start), priors[start:], truths[start:], seen)
        return np.where(held_out[start:], -np.log(0.05 + 0.9 * agreement), 0)

    unchanged = losses(len(truths))
    gains = {
        era: float(unchanged[-era:].sum() - losses(era).sum())
        for era in _ERAS
        if era < len(truths) and _rarer(truths[-era:][held_out[-era:]]) >= _FEWEST_OF_EACH
    }
    best = max(gains, key=gains.__getitem__, default=None)
    return best if best and gains[best] > _CLEARLY_BETTER else None


def _agreement(graded: Features, priors: Floats, truths: Floats, counts: Floats) -> Floats:
    """The chance that a fit with these counts gives to each grade's answer."""
    chances = probability(priors + graded.times(regress(graded, priors, truths, counts)))
    return np.where(truths, chances, 1 - chances)


def _rarer(truths: Floats) -> float:
    return float(min(truths.sum(), len(truths) - truths.sum()))
