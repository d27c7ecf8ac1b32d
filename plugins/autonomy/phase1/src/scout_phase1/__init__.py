"""`scout phase1`: the audit on which replies earn their autonomy. Its public names are in `api`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from scout_core import Component, hookimpl, kinds
from scout_paa import REPORT as REPORT_KIND
from scout_store_sql import SCHEMA

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

    from scout_core import Erasure, Workspace
    from scout_web import Page, Panel

REPORT = "phase1_audit"

_COMMANDS = {
    "phase1": ("phase1", "Audit whether replies have earned more autonomy."),
    "phase1 audit": ("audit", "Report on the window, and say what is still missing."),
    "phase1 sample": ("sample", "List the drafts that the audit still needs graded."),
    "phase1 parent-change": ("parent_change", "Record what a reply's parent changed."),
}


@hookimpl
def scout_components() -> Iterator[Component]:
    summary = "What operators made of replies without their parents."
    yield Component(SCHEMA, "phase1", "1", f"{__name__}._parents:schema", summary)
    summary = "Says whether replies have earned a promotion."
    yield Component(REPORT_KIND, REPORT, "5", f"{__name__}._audit:report_for", summary)
    for name, (target, summary) in _COMMANDS.items():
        yield Component(kinds.COMMAND, name, "1", f"{__name__}._commands:{target}", summary)


@hookimpl
def scout_sections() -> dict[str, str]:
    return {"phase1": f"{__name__}._settings:AuditSettings"}


@hookimpl
def scout_erase(workspace: Workspace, erasure: Erasure) -> None:
    from ._parents import erase_explanations

    erase_explanations(workspace, erasure.evaluation_ids)


@hookimpl(optionalhook=True)
def scout_paa_check_decision(workspace: Workspace, artifact: Mapping[str, Any]) -> list[str] | None:
    if artifact["policy"]["id"] != REPORT:
        return None
    from ._audit import objections

    return objections(workspace, artifact)


@hookimpl(optionalhook=True)
def scout_web_pages() -> list[Page]:
    from ._pages import PAGES

    return PAGES


@hookimpl(optionalhook=True)
def scout_web_panels() -> list[Panel]:
    from ._pages import PANELS

    return PANELS
