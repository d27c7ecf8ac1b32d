"""Drafts replies from a dossier's facts, and reviews drafts by rule. Neither needs a chat model."""

from scout_core import Component, Profile, hookimpl, kinds

_RULES = Profile(
    property="response_quality",
    target="output",
    technique="deterministic",
    evaluation_basis="rubric:rule_critic",
    epistemic_status="proxy",
    version="1",
    authority="advisory",
)


@hookimpl
def scout_components() -> list[Component]:
    return [
        Component(
            kinds.DRAFTER,
            "facts",
            "1",
            f"{__name__}._drafter:FactsDrafter",
            "Cites the fact that clearly answers a post, or abstains.",
        ),
        Component(
            kinds.CRITIC,
            "rule_critic",
            _RULES.version,
            f"{__name__}._critic:RuleCritic",
            "Approves, revises or rejects a draft by fixed rules.",
            _RULES,
        ),
    ]


@hookimpl
def scout_sections() -> dict[str, str]:
    return {"facts": f"{__name__}._matching:Settings"}
