"""For Scout's own plugins. Nothing here is public, or kept from one release to the next."""

from typing import TYPE_CHECKING, cast

from scout_core import Case, Evaluation, Fact, Workspace, kinds

from ._drafter import FactsDrafter
from ._words import terms

if TYPE_CHECKING:
    from scout_embedding.api import Embedder

__all__ = ["embedder_for_facts", "nearest_facts", "terms", "unanswered"]


def embedder_for_facts(workspace: Workspace) -> "Embedder | None":
    """The model by which facts are matched to posts, or None if they are matched by words."""
    return cast(FactsDrafter, workspace.get(kinds.DRAFTER, "facts")).matcher.embedder


def nearest_facts(workspace: Workspace, case: Case, limit: int) -> list[Fact]:
    """Up to `limit` of the dossier's facts, nearest the post first, as `facts.matching` says."""
    if not case.dossier.facts:
        return []
    drafter = cast(FactsDrafter, workspace.get(kinds.DRAFTER, "facts"))
    [ranking] = drafter.matcher.rank([case], limit)
    return [fact for fact, _ in ranking.facts]


def unanswered(evaluation: Evaluation) -> bool:
    """Whether a drafter, any drafter, abstained on this post, and not because of a known gap."""
    return any(
        verdict.step == "draft"
        and verdict.value == "abstain"
        and verdict.by.kind == kinds.DRAFTER.name
        and verdict.details.get("cause") != "known_gap"
        for verdict in evaluation.verdicts
    )
