"""The public names of facts, for plugins that match posts to facts as its drafter does."""

from typing import TYPE_CHECKING, cast

from scout_core import Case, Fact, Workspace, kinds

from ._drafter import FactsDrafter
from ._helpfulness import is_announcement, reason_to_abstain
from ._words import terms

if TYPE_CHECKING:
    from scout_embedding.api import Embedder

__all__ = ["embedder_for_facts", "is_announcement", "nearest_facts", "reason_to_abstain", "terms"]


def embedder_for_facts(workspace: Workspace) -> "Embedder | None":
    """Return the model by which facts are matched to posts, or None if words are used."""
    return cast(FactsDrafter, workspace.get(kinds.DRAFTER, "facts")).matcher.embedder


def nearest_facts(workspace: Workspace, case: Case, limit: int) -> list[Fact]:
    """Return up to `limit` of the dossier's facts, with the nearest to the post first."""
    if not case.dossier.facts:
        return []
    drafter = cast(FactsDrafter, workspace.get(kinds.DRAFTER, "facts"))
    [ranking] = drafter.matcher.rank([case], limit)
    return [fact for fact, _ in ranking.facts]
