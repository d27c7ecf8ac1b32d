"""For plugins that let an operator try a source."""

from ._sources import try_sources

__all__ = ["try_sources"]
