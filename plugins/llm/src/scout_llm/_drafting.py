"""The drafter `llm` and the critic `response_quality`. Neither is trusted: the gates come after."""

from collections.abc import Mapping, Sequence
from typing import Any

from scout_core import Case, Critique, Draft, Failed, Postponed, Proposal, Workspace

from ._answers import draft_from
from ._phase import Phase
from ._questions import has_material

_NO_FACTS = Draft("abstain", abstain_reason="The dossier has no facts or resources to reply with.")


class ModelDrafter:
    critic = "response_quality"

    def __init__(self, workspace: Workspace) -> None:
        self._phase = Phase(workspace, "draft")

    def draft(self, cases: Sequence[Case]) -> list[Proposal | Failed | Postponed]:
        questions = [self._phase.question(case) for case in cases if has_material(case)]
        proposals = iter(self._phase.ask(questions, lambda answer: Proposal(draft_from(answer))))
        return [next(proposals) if has_material(case) else Proposal(_NO_FACTS) for case in cases]


class ModelCritic:
    def __init__(self, workspace: Workspace) -> None:
        self._phase = Phase(workspace, "critic")

    def critique(self, drafts: Sequence[tuple[Case, Draft]]) -> list[Critique | Failed | Postponed]:
        return self._phase.ask([self._phase.question(*each) for each in drafts], _critique_from)


def _critique_from(answer: Mapping[str, Any]) -> Critique:
    verdict = answer["verdict"]
    return Critique(
        verdict,
        reason_codes=("response_quality",) if verdict == "reject" else (),
        revised=draft_from(answer["revised_draft"]) if verdict == "revise" else None,
        reason=answer["reason"],
    )
