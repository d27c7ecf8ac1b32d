"""The public names of store-sqlite."""

from ._dialect import Sqlite

__all__ = ["Sqlite"]
