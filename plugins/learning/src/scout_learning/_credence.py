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

_ERAS = (25, 50, 100, 200, 400)
_BYGONE = 0.02
_TRIAL = 40
_CLEARLY_BETTER = 3.0  # In log likelihood: 20 to 1.


def counts_of(graded: Features, priors: Floats, truths: Floats) -> Floats:
    """A count for each grade. They come oldest first, and age is measured in grades."""
    ages = np.arange(len(truths), dtype=float)[::-1]
    # Grades that are all one answer show no boundary.
    counts = np.where(truths, _RELEVANT_COUNTS, 1) * min(1, _rarer(truths) / _FEWEST_OF_EACH)
    if not counts.any():
        return counts
    counts *= 0.5 ** (ages / _HALF_LIFE)
    start = max(0, len(truths) - 2 * max(_ERAS))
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

    Every second one of the newest grades is held out. Interests have changed if the whole history
    predicts those badly, and a recent part of it predicts them clearly better.
    """
    ages = np.arange(len(truths))[::-1]
    held_out = (ages < _TRIAL) & (ages % 2 == 0)
    eras = [era for era in _ERAS if era < len(truths)]
    if not eras or _rarer(truths[held_out]) < _FEWEST_OF_EACH:
        return None

    def loss(era: int) -> float:
        within = counts * ~held_out * np.where(ages < era, 1, _BYGONE)
        agreement = _agreement(graded, priors, truths, within)[held_out]
        return float(-np.log(0.05 + 0.9 * agreement).sum())

    if (unchanged := loss(len(truths))) < 0.5 * held_out.sum():
        return None
    least, era = min((loss(era), era) for era in eras)
    return era if least < unchanged - _CLEARLY_BETTER else None


def _agreement(graded: Features, priors: Floats, truths: Floats, counts: Floats) -> Floats:
    """The chance that a fit with these counts gives to each grade's answer."""
    chances = probability(priors + graded.times(regress(graded, priors, truths, counts)))
    return np.where(truths, chances, 1 - chances)


def _rarer(truths: Floats) -> float:
    return float(min(truths.sum(), len(truths) - truths.sum()))
