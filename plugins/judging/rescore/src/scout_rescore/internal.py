"""For Scout's own plugins. Nothing here is public, or kept from one release to the next."""

from ._rescoring import latest_rescore

__all__ = ["latest_rescore"]
