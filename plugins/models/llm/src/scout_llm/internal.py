"""For Scout's own plugins. Nothing here is public, or kept from one release to the next."""

from ._calls import dollars
from ._settings import Budget, Limits, Prompting, model_phases

__all__ = ["Budget", "Limits", "Prompting", "dollars", "model_phases"]
