"""Canonical promotion: how a dossier gains verified facts. Its public names are in `api`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from scout_core import Component, Kind, Profile, hookimpl, kinds
from scout_paa import REPORT as REPORT_KIND
from scout_store_sql import SCHEMA

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping
    from datetime import datetime

    from scout_core import Erasure, Workspace
    from scout_web import Page, Panel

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
    "canonical": ("candidates:canonical", "Add verified facts and phrasings to dossiers."),
    "canonical add": ("adding:add", "Answer a post with a new fact, from the docs or your own."),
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
    summary = "The new names of candidates' projects."
    yield Component(SCHEMA, "canonical-renames", "1", f"{__name__}._tables:renames_schema", summary)
    summary = "Says whether facts have earned a promotion."
    yield Component(REPORT_KIND, REPORT, "1", f"{__name__}._report:report_for", summary)
    for name, (target, summary) in _COMMANDS.items():
        yield Component(kinds.COMMAND, name, "1", f"{__name__}._cli.{target}", summary)


@hookimpl
def scout_sections() -> dict[str, str]:
    return {"canonical": f"{__name__}._settings:CanonicalSettings"}


@hookimpl(optionalhook=True)
def scout_before_accept(workspace: Workspace, project: str) -> None:
    """Keep `project accept` from going around an active task."""
    from scout_core import ScoutError
    from scout_paa.api import position_for

    position = position_for(workspace, TASK, project)
    if position.enforced and position.effective != "manual":
        raise ScoutError(
            f"{position} is active, so a proposed fact needs both of its verdicts: "
            f"run `{workspace.command} canonical review`"
        )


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


@hookimpl(optionalhook=True)
def scout_project_renamed(workspace: Workspace, old: str, new: str) -> None:
    from ._tables import rename

    rename(workspace, old, new)


@hookimpl(optionalhook=True)
def scout_web_pages() -> list[Page]:
    from ._pages import PAGES

    return PAGES


@hookimpl(optionalhook=True)
def scout_web_panels() -> list[Panel]:
    from ._pages import PANELS

    return PANELS
