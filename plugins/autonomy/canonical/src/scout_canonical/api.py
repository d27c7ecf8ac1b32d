"""The public names of canonical. docs/integrator/extending.md says what they are for."""

from scout_gaps.api import Gap, gaps

from ._report import report

__all__ = ["Gap", "gaps", "report"]
