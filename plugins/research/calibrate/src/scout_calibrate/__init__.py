"""Fits the judge and the fact matcher to another embedding model."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scout_core import Component, hookimpl, kinds

if TYPE_CHECKING:
    from pathlib import Path

    from scout_core import Workspace


@hookimpl
def scout_components() -> list[Component]:
    summary = "Fit the judge's weights to the embedding model."
    return [Component(kinds.COMMAND, "calibrate", "1", f"{__name__}._command:calibrate", summary)]


@hookimpl(optionalhook=True)
def scout_job_folders(workspace: Workspace) -> list[Path]:
    """Without these records, a worker would judge with another model's weights."""
    return [workspace.root / "calibrations"]
