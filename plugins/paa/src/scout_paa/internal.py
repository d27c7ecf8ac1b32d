"""For Scout's own plugins. Nothing here is public, or kept from one release to the next."""

from ._bindings import bindings
from ._ledger import all_declarations
from ._runtime import resolve_actor
from ._setup import setup_of

__all__ = ["all_declarations", "bindings", "resolve_actor", "setup_of"]
