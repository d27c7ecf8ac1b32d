"""Scout's rules for finding words, for plugins that search or highlight text."""

from ._finder import Finder
from ._folding import fold
from ._matcher import KeywordMatcher

__all__ = ["Finder", "KeywordMatcher", "fold"]
