"""For plugins that bring an import format, or that read a table of their own."""

from ._formats import Format
from ._reader import read_rows
from ._rows import BadRow, Row
from ._source import InMemory

__all__ = ["BadRow", "Format", "InMemory", "Row", "read_rows"]
