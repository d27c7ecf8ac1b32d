"""The `facts` drafter cites one fact that clearly answers the post, or abstains."""

from collections.abc import Iterator, Sequence
from typing import Any

from scout_core import Case, Dossier, Draft, Fact, Proposal, Segment, Workspace, kinds

from ._helpfulness import asks_its_question, reason_to_abstain
from ._matching import FactMatcher, Ranking

_SHOWN = 3
_ENOUGH_RIVALS = 20
_POWER_WITH_QUESTIONS, _POWER_WITHOUT = 0.7, 0.4
"""How fast the odds rise. A fact with no questions scores lower, even on the right post."""
_CONTENT_GATE = "content_invariants"


def _abstain(reason: str) -> Draft:
    return Draft("abstain", abstain_reason=reason)


def _lack_of_facts(case: Case) -> Proposal | None:
    # A rescore keeps a result that has not changed, so this must stay true once there are facts.
    draft = _abstain("The dossier has no fact to answer it from.")
    return None if case.dossier.facts else Proposal(draft, details={"cause": "no_facts"})


class FactsDrafter:
    def __init__(self, workspace: Workspace) -> None:
        self.matcher = FactMatcher(workspace)
        self._workspace = workspace
        self._gated = _CONTENT_GATE in workspace.registry.names(kinds.GATE)

    def draft(self, cases: Sequence[Case]) -> list[Proposal]:
        settled = [reason_to_abstain(case) or _lack_of_facts(case) for case in cases]
        others = [case for case, proposal in zip(cases, settled, strict=True) if not proposal]
        proposals = map(self._propose, others, self.matcher.rank(others, _SHOWN))
        return [proposal or next(proposals) for proposal in settled]

    def _propose(self, case: Case, ranking: Ranking) -> Proposal:
        matcher, (fact, confidence) = self.matcher, ranking.facts[0]
        least = self._least_confidence(case, fact)
        details: dict[str, Any] = {
            "matching": matcher.method,
            "nearest_facts": {each.id: round(chance, 2) for each, chance in ranking.facts},
            "min_confidence": least,
        }
        if gap := ranking.gap:
            details |= {"cause": "known_gap", "known_gap": gap.id}
            draft, reason = _abstain(f"It asks about a known gap: {gap.question}"), ""
        elif confidence < least:
            details |= {"cause": "no_fact"}
            draft, reason = _abstain("No fact clearly answers it."), ""
        elif abstention := reason_to_abstain(case, [fact]):
            details |= abstention.details
            draft, reason = abstention.draft, ""
        else:
            draft, reason = self._word(case, fact), f"The fact {fact.id!r} answers it."
        return Proposal(draft, reason=reason, details=details, pins=matcher.pins)

    def _least_confidence(self, case: Case, fact: Fact) -> float:
        """A small dossier answers few posts, and a fact with no rival matches any post on a nearby
        subject. So the fewer facts there are, the higher the odds that one needs."""
        least = self.matcher.min_confidence
        if self.matcher.method == "words" or asks_its_question(case, fact):
            return least
        power = _POWER_WITH_QUESTIONS if fact.questions else _POWER_WITHOUT
        factor: float = max(1, _ENOUGH_RIVALS / len(case.dossier.facts)) ** power
        return round(factor * least / (factor * least + 1 - least), 3)

    def _word(self, case: Case, fact: Fact) -> Draft:
        """Choose the first wording that may be sent. If none may, the gate will say why."""
        drafts = list(_wordings(fact, case.dossier))
        plainest = drafts[-len(fact.phrasings)]
        return next((draft for draft in drafts if self._allowed(case, draft)), plainest)

    def _allowed(self, case: Case, draft: Draft) -> bool:
        if self._gated:
            return not self._workspace.get(kinds.GATE, _CONTENT_GATE).check(case, draft)
        platform = self._workspace.platform(case.post.platform)
        return platform.length(draft.render(case.dossier)) <= platform.length_limit


def _wordings(fact: Fact, dossier: Dossier) -> Iterator[Draft]:
    """Yield each phrasing with the fact's links, then each with fewer, and at last with none."""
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
