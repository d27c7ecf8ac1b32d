"""The drafter `llm` and the critic `response_quality`. Neither is trusted: the gates come after."""

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import evolve

from scout_core import Case, Critique, Draft, Failed, Postponed, Proposal, Workspace
from scout_facts.api import reason_to_abstain

from ._answers import draft_from
from ._phase import Phase
from ._questions import has_material

_NO_FACTS = Draft("abstain", abstain_reason="The dossier has no facts or resources to reply with.")


class ModelDrafter:
    critic = "response_quality"

    def __init__(self, workspace: Workspace) -> None:
        self._phase = Phase(workspace, "draft")

    def draft(self, cases: Sequence[Case]) -> list[Proposal | Failed | Postponed]:
        settled = [_settled_without_model(case) for case in cases]
        asked = [case for case, proposal in zip(cases, settled, strict=True) if not proposal]
        questions = [self._phase.question(case) for case in asked]
        answers = self._phase.ask(questions, lambda answer: Proposal(draft_from(answer)))
        proposals = map(_if_helpful, asked, answers)
        return [proposal or next(proposals) for proposal in settled]


def _settled_without_model(case: Case) -> Proposal | None:
    """No call is spent on a post that wants no reply, or on a dossier with nothing to say."""
    return reason_to_abstain(case) or (None if has_material(case) else Proposal(_NO_FACTS))


def _unhelpful(case: Case, draft: Draft) -> Proposal | None:
    return reason_to_abstain(case, [f for id in draft.fact_ids if (f := case.dossier.fact(id))])


def _if_helpful(case: Case, answer: Proposal | Failed | Postponed) -> Proposal | Failed | Postponed:
    if isinstance(answer, Proposal) and (abstention := _unhelpful(case, answer.draft)):
        return evolve(
            abstention, details={**answer.details, **abstention.details}, pins=answer.pins
        )
    return answer


class ModelCritic:
    def __init__(self, workspace: Workspace) -> None:
        self._phase = Phase(workspace, "critic")

    def critique(self, drafts: Sequence[tuple[Case, Draft]]) -> list[Critique | Failed | Postponed]:
        answers = self._phase.ask([self._phase.question(*each) for each in drafts], _critique_from)
        return [_checked(case, each) for (case, _), each in zip(drafts, answers, strict=True)]


def _checked(case: Case, answer: Critique | Failed | Postponed) -> Critique | Failed | Postponed:
    """A revision may cite other facts, so it is held to the same rules as a draft."""
    if (
        isinstance(answer, Critique)
        and answer.revised
        and (why := _unhelpful(case, answer.revised))
    ):
        return Critique(
            "reject",
            ("response_quality",),
            reason=why.draft.abstain_reason,
            details=answer.details,
            pins=answer.pins,
        )
    return answer


def _critique_from(answer: Mapping[str, Any]) -> Critique:
    verdict = answer["verdict"]
    return Critique(
        verdict,
        reason_codes=("response_quality",) if verdict == "reject" else (),
        revised=draft_from(answer["revised_draft"]) if verdict == "revise" else None,
        reason=answer["reason"],
    )
