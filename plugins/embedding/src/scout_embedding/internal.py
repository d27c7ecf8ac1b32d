"""For Scout's own plugins. Nothing here is public, or kept from one release to the next."""

from ._encoder import means
from ._reader import Reader
from ._wording import stems

__all__ = ["Reader", "means", "stems"]
