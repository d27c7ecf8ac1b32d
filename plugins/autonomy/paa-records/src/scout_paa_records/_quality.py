"""The quality bar that promotion reports share."""

from bisect import bisect_left
from math import floor

from scout_core import plural
from scout_grading.api import Rate

from ._reports import Criterion


def quality_bar(
    rate: Rate, noun: str, *, min_rate: float, min_count: int, more: int | None = None
) -> Criterion:
    """The lower end of Wilson's 95% interval must reach `min_rate`, on `min_count` verdicts.

    `more` is how many accepted in a row would clear it, where new verdicts push old ones out.
    """
    low, _ = rate.interval
    passed = rate.total >= min_count and low >= min_rate
    standing = (
        f"{rate.hits:,} of {plural(rate.total, noun)} accepted: the rate's lower 95% bound is "
        f"{floor(low * 1000) / 10}%"
        if rate.total
        else f"No {noun} that counts has a verdict yet"
    )
    finding = f"{standing}, and the bar is {min_rate * 100:g}% on {min_count:,} or more."
    if more is None:
        more = bisect_left(
            range(10**12),
            min_rate,
            lo=max(0, min_count - rate.total),
            key=lambda more: Rate(rate.hits + more, rate.total + more).interval[0],
        )
    return Criterion(
        "accept_rate_lower_bound",
        "The accept rate clears the bar",
        "passed" if passed else "failed",
        rate.hits,
        max(rate.total, rate.hits + more),
        [finding if passed else f"{finding} {more:,} more accepted in a row would clear it."],
        needs_time=True,
    )
