"""For a long-running process, which must prune old posts even when no scan ends."""

from ._retention import apply_retention

__all__ = ["apply_retention"]
