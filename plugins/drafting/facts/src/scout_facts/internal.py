"""For Scout's own plugins. Nothing here is public, or kept from one release to the next."""

from typing import TYPE_CHECKING, Any

from ._helpfulness import is_announcement

if TYPE_CHECKING:
    from ._fitting import Answered, fit_facts

__all__ = ["Answered", "fit_facts", "is_announcement"]


def __getattr__(name: str) -> Any:
    """Fitting needs the `embedding` extra, so it is imported only when it is asked for."""
    if name not in __all__:
        raise AttributeError(name)
    from . import _fitting

    return getattr(_fitting, name)
