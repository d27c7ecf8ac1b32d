"""For Scout's own plugins. Nothing here is public, or kept from one release to the next."""

from ._entries import entry_of, excerpt, one_line, web_address
from ._wording import OUTCOMES

__all__ = ["OUTCOMES", "entry_of", "excerpt", "one_line", "web_address"]
