"""For plugins that show Scout's health, or that take part in `scout watch`."""

from ._health import Health, source_health
from ._titles import shown_address
from ._watch import Watch

__all__ = ["Health", "Watch", "shown_address", "source_health"]
