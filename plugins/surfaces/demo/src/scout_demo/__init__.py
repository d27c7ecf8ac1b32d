"""`scout demo`: a sample workspace, scanned by the real pipeline."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scout_core import Component, hookimpl, kinds

if TYPE_CHECKING:
    from scout_core import Workspace


@hookimpl
def scout_components() -> list[Component]:
    summary = "Make a sample workspace, scan it and show where its digest is."
    return [Component(kinds.COMMAND, "demo", "1", f"{__name__}._command:demo", summary)]


@hookimpl(optionalhook=True)
def scout_digest_notices(workspace: Workspace) -> list[str]:
    from ._sample import DISCLAIMER, is_demo

    return [DISCLAIMER] if is_demo(workspace.root) else []
