"""The rule critic."""

from collections.abc import Sequence

from attrs import evolve

from scout_core import Case, Critique, Draft, Workspace


class RuleCritic:
    def __init__(self, workspace: Workspace) -> None:
        pass

    def critique(self, drafts: Sequence[tuple[Case, Draft]]) -> list[Critique]:
        return [_review(draft) for _, draft in drafts]


def _review(draft: Draft) -> Critique:
    if len(once := tuple(dict.fromkeys(draft.segments))) < len(draft.segments):
        return Critique("revise", ("repetition",), evolve(draft, segments=once))
    return Critique("approve")
