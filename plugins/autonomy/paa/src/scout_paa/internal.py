"""For Scout's own plugins. Nothing here is public, or kept from one release to the next."""

from . import _GRADE as GRADE
from ._bindings import bindings
from ._operators import operators

__all__ = ["GRADE", "bindings", "operators"]
