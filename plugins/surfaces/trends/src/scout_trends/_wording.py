"""Figures in words, for the terminal and the web UI alike."""

from ._trends import Change


def difference(change: Change) -> str:
    return f"{change.now - change.before:+,}" if change.now != change.before else ""


def share(now: float | None, before: float | None) -> str:
    if now is None:
        return ""
    return f"{now:.0%}" if before is None else f"{now:.0%}, from {before:.0%}"
