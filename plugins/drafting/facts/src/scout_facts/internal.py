"""For Scout's own plugins. Nothing here is public, or kept from one release to the next."""

from ._fitting import Answered, fit_facts

__all__ = ["Answered", "fit_facts"]
