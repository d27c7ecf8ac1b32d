"""Exact one-sided bounds. They assume only that histories are drawn independently."""

from collections.abc import Sequence
from math import comb

_HALVINGS = 50


def _at_least(successes: int, trials: int, chance: float) -> float:
    return sum(
        comb(trials, n) * chance**n * (1 - chance) ** (trials - n)
        for n in range(successes, trials + 1)
    )


def chance_bounds(successes: int, trials: int, significance: float) -> tuple[float, float]:
    """Return Clopper-Pearson bounds. Each, taken alone, errs at most `significance` of the time."""
    return (
        _least_chance(successes, trials, significance),
        1 - _least_chance(trials - successes, trials, significance),
    )


def _least_chance(successes: int, trials: int, significance: float) -> float:
    low, high = 0.0, 1.0
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        too_low = _at_least(successes, trials, middle) <= significance
        low, high = (middle, high) if too_low else (low, middle)
    return low


def median_bounds(values: Sequence[float], significance: float) -> tuple[float, float]:
    """Bound the median of values from -1 to 1, by inverting the sign test.

    With too few values, the bounds are -1 and 1.
    """
    ordered, count = [-1.0, *sorted(values), 1.0], len(values)
    rank, ways = 0, 0
    while (ways := ways + comb(count, rank)) / 2**count <= significance:
        rank += 1
    return ordered[rank], ordered[-1 - rank]
