"""For Scout's own plugins. Nothing here is public, or kept from one release to the next."""

from ._candidates import stop_retrying
from ._past import dossier_revisions

__all__ = ["dossier_revisions", "stop_retrying"]
