"""For Scout's own plugins. Nothing here is public, or kept from one release to the next."""

from ._matcher import KeywordMatcher

__all__ = ["KeywordMatcher"]
