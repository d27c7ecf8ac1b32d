"""The public names of store-postgres."""

from ._dialect import Postgres

__all__ = ["Postgres"]
