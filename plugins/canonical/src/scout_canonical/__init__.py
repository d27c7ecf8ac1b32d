"""Canonical promotion and `scout gaps`: how a dossier grows. Its public names are in `api`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from scout_core import Component, Kind, Profile, hookimpl, kinds
from scout_store_sql import SCHEMA

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping
    from datetime import datetime

    import click

    from scout_core import Erasure, Workspace

__all__: list[str] = []

TASK = "canonical_promotion"
REPORT = "canonical_promotion_report"

ADMISSIBILITY = Component(
    Kind("evaluator", "claim check"),
    "claim_admissibility",
    "1",
    f"{__name__}._admissibility:Admissibility",
    "Whether a candidate fact or phrasing could be used in a reply.",
    Profile(
        property="claim_admissibility",
        target="input",
        technique="deterministic",
        evaluation_basis="invariant:claim_admissibility",
        epistemic_status="ground_truth",
        version="1",
        authority="blocking",
    ),
)
TRUTH = Component(
    Kind("evaluator", "human"),
    "canonical_truth",
    "1",
    f"{__name__}._promotion:Promotion",
    "A person's verdict on whether a candidate is true.",
    Profile(
        property="canonical_truth",
        target="output",
        technique="human",
        evaluation_basis="human_gold:canonical_truth_human_gold",
        epistemic_status="ground_truth",
        version="1",
        authority="blocking",
    ),
)

_COMMANDS = {
    "gaps": ("gaps:gaps", "Group the relevant posts that no fact answered."),
    "canonical": ("candidates:canonical", "Add verified facts and phrasings to dossiers."),
    "canonical propose": ("candidates:propose", "Offer a fact or a phrasing of your own."),
    "canonical collect": ("candidates:collect", "Take candidates from corrections and READMEs."),
    "canonical list": ("candidates:list_", "List the candidates that wait for a verdict."),
    "canonical review": ("verdicts:review", "Say which candidates are true, one by one."),
    "canonical approve": ("verdicts:approve", "Confirm candidates, and add them to the dossier."),
    "canonical reject": ("verdicts:reject", "Refuse candidates."),
    "canonical report": ("verdicts:report", "Report on the last 50 verdicts."),
}


@hookimpl
def scout_components() -> Iterator[Component]:
    yield from (ADMISSIBILITY, TRUTH)
    summary = "Candidate facts, their verdicts, and the changes made to dossiers."
    yield Component(SCHEMA, "canonical", "1", f"{__name__}._tables:schema", summary)
    for name, (target, summary) in _COMMANDS.items():
        yield Component(kinds.COMMAND, name, "1", f"{__name__}._cli.{target}", summary)


@hookimpl
def scout_sections() -> dict[str, str]:
    return {"canonical": f"{__name__}._settings:CanonicalSettings"}


@hookimpl
def scout_extend_command(name: str, command: click.Command) -> None:
    if name == "project accept":
        from ._cli.bypass import refuse_while_active

        refuse_while_active(command)


@hookimpl
def scout_erase(workspace: Workspace, erasure: Erasure) -> None:
    from ._tables import erase

    erase(workspace, erasure.evaluation_ids)


@hookimpl(optionalhook=True)
def scout_evidence_records(workspace: Workspace, since: datetime | None) -> Iterator[Any]:
    from ._report import evidence_records

    return evidence_records(workspace, since)


@hookimpl(optionalhook=True)
def scout_paa_check_decision(workspace: Workspace, artifact: Mapping[str, Any]) -> list[str] | None:
    if artifact["policy"]["id"] != REPORT:
        return None
    from ._report import report

    if artifact["task"] != TASK:
        return [f"It speaks only for {TASK}."]
    return report(workspace, scope=artifact["scope"]).missing
