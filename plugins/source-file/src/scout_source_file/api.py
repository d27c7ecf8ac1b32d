"""For plugins that bring an import format, or that read a table of their own."""

from ._formats import Format
from ._reader import read_rows
from ._rows import BadRow, Row

__all__ = ["BadRow", "Format", "Row", "read_rows"]
