"""For Scout's own plugins. Nothing here is public, or kept from one release to the next."""

from ._folders import read_folders

__all__ = ["read_folders"]
