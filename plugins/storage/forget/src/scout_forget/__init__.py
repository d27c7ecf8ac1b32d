"""Removes posts, on request and by age. Its public names are in `api`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scout_core import Component, hookimpl, kinds

if TYPE_CHECKING:
    from scout_core import Scan


@hookimpl
def scout_components() -> list[Component]:
    summary = "Erase all that an author wrote."
    return [Component(kinds.COMMAND, "forget", "1", f"{__name__}._command:forget", summary)]


@hookimpl(tryfirst=True)
def scout_after_scan(scan: Scan) -> str | None:
    from ._retention import apply_retention

    return apply_retention(scan.workspace)
