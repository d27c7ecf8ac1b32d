"""Scores evaluators on labelled posts."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scout_core import Component, hookimpl, kinds

if TYPE_CHECKING:
    from scout_core import Oversight, Scan

PURPOSE = "compare"
"""The `purpose` of the scans that a comparison runs."""


@hookimpl
def scout_components() -> list[Component]:
    summary = "Score evaluators on labelled posts."
    return [Component(kinds.COMMAND, "compare", "1", f"{__name__}._command:compare", summary)]


@hookimpl(tryfirst=True)
def scout_oversight(scan: Scan) -> Oversight | None:
    """Only judging is measured, so no time or model call goes to drafts."""
    from scout_core import Oversight

    return Oversight.NO_DRAFTS if scan.purpose == PURPOSE else None
