"""The `facts` drafter."""

import re
from collections.abc import Sequence

from scout_core import Case, Draft, Proposal, Segment, Workspace


def _overlap(one: str, other: str) -> float:
    a, b = (set(re.findall(r"\w{3,}", text.casefold())) for text in (one, other))
    return len(a & b) / (len(a) * len(b) or 1) ** 0.5


class FactsDrafter:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def draft(self, cases: Sequence[Case]) -> list[Proposal]:
        return [self._propose(case) for case in cases]

    def _propose(self, case: Case) -> Proposal:
        text, dossier = case.post.text, case.dossier
        scores = {
            fact: max(_overlap(text, each) for each in fact.questions + fact.phrasings)
            for fact in dossier.facts
        }
        best = max(scores.values(), default=0.0)
        if any(_overlap(text, gap.question) >= max(best, 0.4) for gap in dossier.known_gaps):
            return Proposal(Draft("abstain", abstain_reason="It asks about a known gap."))
        if best < 0.4:
            return Proposal(Draft("abstain", abstain_reason="No fact clearly answers it."))
        fact = max(scores, key=scores.__getitem__)
        links = (Segment("resource", resource_id=id) for id in fact.resources)
        return Proposal(Draft("answer", (Segment("declarative", fact.text, fact.id), *links)))
