"""How long to wait before trying again."""

_MOST_DOUBLINGS = 5
_LONGEST_SECONDS = 3600


def pause_after(failures: int, seconds: float) -> float:
    """`seconds`, doubled for each failure in a row after the first, within limits."""
    doublings = min(max(failures - 1, 0), _MOST_DOUBLINGS)
    return min(seconds * (1 << doublings), max(seconds, _LONGEST_SECONDS))
