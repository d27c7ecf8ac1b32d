"""The public names of gaps."""

from ._gaps import Gap, gaps
from ._grouping import group_by_subject, headline

__all__ = ["Gap", "gaps", "group_by_subject", "headline"]
