"""Scout's way of finding words, for plugins that have to agree with it."""

from ._finder import Finder
from ._folding import fold

__all__ = ["Finder", "fold"]
