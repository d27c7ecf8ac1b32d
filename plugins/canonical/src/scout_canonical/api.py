"""The public names of canonical. docs/canonical.md shows how they fit together."""

from ._gaps import Gap, gaps
from ._report import report

__all__ = ["Gap", "gaps", "report"]
