"""The public names of dossiers. None of them prints."""

from ._accepting import accept_facts, check_may_accept
from ._proposing import fact_id, propose_dossier

__all__ = ["accept_facts", "check_may_accept", "fact_id", "propose_dossier"]
