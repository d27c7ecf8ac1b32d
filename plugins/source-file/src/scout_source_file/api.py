"""For plugins that bring an import format, or that read a table of their own."""

from ._formats import Format

__all__ = ["Format"]
