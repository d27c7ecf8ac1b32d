"""The blocking gates, which every draft must pass before an operator sees it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from scout_core import Component, Profile, hookimpl, kinds

if TYPE_CHECKING:
    from scout_core import Dossier


def _gate(name: str, target: Literal["output", "process"], factory: str, summary: str) -> Component:
    profile = Profile(
        property=name,
        target=target,
        technique="deterministic",
        evaluation_basis=f"invariant:{name}",
        epistemic_status="ground_truth",
        version="1",
        authority="blocking",
    )
    return Component(kinds.GATE, name, profile.version, f"{__name__}.{factory}", summary, profile)


@hookimpl
def scout_components() -> list[Component]:
    return [
        _gate("content_invariants", "output", "_content:ContentGate", "Only the dossier's words."),
        _gate("author_rate", "process", "_rate:RateGate", "A weekly cap on drafts to one author."),
        Component(
            kinds.COMMAND, "gate", "1", f"{__name__}._cli:gate", "Check one draft's content."
        ),
    ]


@hookimpl
def scout_sections() -> dict[str, str]:
    return {"author_rate": f"{__name__}._rate:RateSettings"}


@hookimpl
def scout_check_dossier(dossier: Dossier) -> list[str]:
    if not dossier.prohibitions:
        return []
    from ._prohibitions import faults

    return list(faults(dossier))
