"""For Scout's own plugins. Nothing here is public, or kept from one release to the next."""

from ._reading import revisions_of

__all__ = ["revisions_of"]
