"""For Scout's own plugins. Nothing here is public, or kept from one release to the next."""

from ._phrasings import offered_phrasings
from ._reading import read_grades, revisions_of

__all__ = ["offered_phrasings", "read_grades", "revisions_of"]
