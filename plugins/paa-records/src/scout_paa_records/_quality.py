"""The quality bar that promotion reports share."""

from bisect import bisect_left
from math import floor

from scout_core import plural
from scout_grading.api import Rate

from ._reports import Criterion


def quality_bar(rate: Rate, noun: str, *, min_rate: float, min_count: int) -> Criterion:
    """The lower end of Wilson's 95% interval must reach `min_rate`, on `min_count` verdicts."""
    low, _ = rate.interval
    passed = rate.total >= min_count and low >= min_rate
    finding = (
        f"{rate.hits:,} of {plural(rate.total, noun)} accepted: the rate's lower 95% bound is "
        f"{floor(low * 1000) / 10}%, and the bar is {min_rate * 100:g}% on {min_count:,} or more."
    )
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
        rate.total + more,
        [finding if passed else f"{finding} {more:,} more accepted in a row would clear it."],
    )
