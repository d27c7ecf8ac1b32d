"""For Scout's own plugins. Nothing here is public, or kept from one release to the next."""

from . import _GRADE as GRADE
from ._bindings import bindings
from ._ledger import all_declarations
from ._runtime import resolve_actor
from ._setup import setup_of

__all__ = ["GRADE", "all_declarations", "bindings", "resolve_actor", "setup_of"]
