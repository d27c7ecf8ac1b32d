"""Decides whether posts on one subject are a burst. These are pure functions."""

from bisect import bisect_right
from collections.abc import Sequence
from datetime import timedelta
from math import exp, lgamma, log

from scout_core import Evaluation

from ._posts import author_of, count_authors, written_at

REPORTING = ("problem", "question", "leaving")
"""People also report a fault by asking about it, or by giving up."""

_LEAST_SHARE_OF_PROBLEMS = 0.4
_BUSY_HOURS = 2  # People post about twice as often in the daytime as they do on average.
_SHORTEST_HISTORY = timedelta(days=3)
_MOST_LIKELY = 1e-5


def busiest(posts: Sequence[Evaluation], within: timedelta) -> list[Evaluation]:
    """The posts of the span that has most authors, among spans that are largely of problems."""
    ordered = sorted(posts, key=written_at)
    times = list(map(written_at, ordered))
    spans = (ordered[start : bisect_right(times, at + within)] for start, at in enumerate(times))
    return max(filter(_is_of_problems, spans), key=count_authors, default=[])


def _is_of_problems(posts: Sequence[Evaluation]) -> bool:
    reporters = count_authors(each for each in posts if each.intent == "problem")
    return reporters >= _LEAST_SHARE_OF_PROBLEMS * count_authors(posts)


def count_reports(posts: Sequence[Evaluation]) -> int:
    """An author counts once a day, so that one who repeats themselves cannot hide a burst."""
    return len({(author_of(each), written_at(each).date()) for each in posts})


def is_unusual(authors: int, within: timedelta, earlier: float, history: timedelta) -> bool:
    """Whether so many reports are too many for chance, given the `earlier` ones on this subject."""
    expected = _BUSY_HOURS * (earlier + 0.5) * within / max(history, _SHORTEST_HISTORY)
    fewer = sum(exp(n * log(expected) - expected - lgamma(n + 1)) for n in range(authors))
    return 1 - fewer < _MOST_LIKELY
