"""The `facts` drafter: one fact that clearly answers the post, or nothing."""

from collections.abc import Iterator, Sequence
from typing import Any

from scout_core import Case, Dossier, Draft, Fact, Proposal, Segment, Workspace, kinds

from ._matching import FactMatcher, Ranking

_SHOWN = 3
_CONTENT_GATE = "content_invariants"


def _abstain(reason: str) -> Draft:
    return Draft("abstain", abstain_reason=reason)


_NO_FACTS = Proposal(
    _abstain("The dossier has no facts to answer from."), details={"cause": "no_facts"}
)


class FactsDrafter:
    def __init__(self, workspace: Workspace) -> None:
        self.matcher = FactMatcher(workspace)
        self._workspace = workspace
        self._gated = _CONTENT_GATE in workspace.registry.names(kinds.GATE)

    def draft(self, cases: Sequence[Case]) -> list[Proposal]:
        rankings = iter(self.matcher.rank([case for case in cases if case.dossier.facts], _SHOWN))
        return [
            self._propose(case, next(rankings)) if case.dossier.facts else _NO_FACTS
            for case in cases
        ]

    def _propose(self, case: Case, ranking: Ranking) -> Proposal:
        matcher, (fact, confidence) = self.matcher, ranking.facts[0]
        details: dict[str, Any] = {
            "matching": matcher.method,
            "nearest_facts": {each.id: round(chance, 2) for each, chance in ranking.facts},
            "min_confidence": matcher.min_confidence,
        }
        if gap := ranking.gap:
            details |= {"cause": "known_gap", "known_gap": gap.id}
            draft, reason = _abstain(f"It asks about a known gap: {gap.question}"), ""
        elif confidence < matcher.min_confidence:
            details |= {"cause": "no_fact"}
            draft, reason = _abstain("No fact clearly answers it."), ""
        else:
            draft, reason = self._word(case, fact), f"The fact {fact.id!r} answers it."
        return Proposal(draft, reason=reason, details=details, pins=matcher.pins)

    def _word(self, case: Case, fact: Fact) -> Draft:
        """The first wording that may be sent. If none may, the gate will tell the operator why."""
        drafts = list(_wordings(fact, case.dossier))
        plainest = drafts[-len(fact.phrasings)]
        return next((draft for draft in drafts if self._allowed(case, draft)), plainest)

    def _allowed(self, case: Case, draft: Draft) -> bool:
        if self._gated:
            return not self._workspace.get(kinds.GATE, _CONTENT_GATE).check(case, draft)
        platform = self._workspace.platform(case.post.platform)
        return platform.length(draft.render(case.dossier)) <= platform.length_limit


def _wordings(fact: Fact, dossier: Dossier) -> Iterator[Draft]:
    """Each phrasing with the fact's links, then each with fewer, and at last with none."""
    links = [Segment("resource", resource_id=id) for id in _resources_of(fact, dossier)]
    for kept in range(len(links), -1, -1):
        for phrasing in fact.phrasings:
            statement = Segment("declarative", " ".join(phrasing.split()), fact.id)
            yield Draft("answer", (statement, *links[:kept]))


def _resources_of(fact: Fact, dossier: Dossier) -> Sequence[str]:
    """A dossier's only resource goes with every fact, unless some fact claims it."""
    if len(dossier.resources) == 1 and not any(each.resources for each in dossier.facts):
        return [dossier.resources[0].id]
    return list(dict.fromkeys(fact.resources))
