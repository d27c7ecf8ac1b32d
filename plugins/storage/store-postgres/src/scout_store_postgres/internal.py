"""For Scout's own plugins. Nothing here is public, or kept from one release to the next."""

from ._dialect import Postgres

__all__ = ["Postgres"]
