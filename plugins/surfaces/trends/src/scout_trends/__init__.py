"""`scout trends`, and alerts on bursts of reports. Its public names are in `api`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

from scout_core import Component, hookimpl, hookspec, kinds
from scout_store_sql import SCHEMA

if TYPE_CHECKING:
    from collections.abc import Mapping
    from datetime import datetime

    from scout_core import Erasure, Scan, Workspace
    from scout_web import Page, Panel

__all__: list[str] = []


class _Hooks(Protocol):
    @hookspec(firstresult=True)
    def scout_rival_mentions(
        self, workspace: Workspace, project: str, since: datetime, until: datetime
    ) -> Mapping[str, int] | None:
        """Count the posts that name each of a project's rivals. `until` is not included."""


@hookimpl
def scout_hookspecs() -> type:
    return _Hooks


@hookimpl
def scout_components() -> list[Component]:
    summary = "Show what is changing: intents, platforms, rivals, themes and bursts."
    return [
        Component(kinds.COMMAND, "trends", "1", f"{__name__}._command:trends", summary),
        Component(SCHEMA, "trends", "1", f"{__name__}._tables:schema", "Bursts of reports."),
    ]


@hookimpl
def scout_sections() -> dict[str, str]:
    return {"bursts": f"{__name__}._settings:Settings"}


@hookimpl(tryfirst=True)  # The digest and the notifiers then have the bursts of this very scan.
def scout_after_scan(scan: Scan) -> str | None:
    from ._alerting import after_scan

    return after_scan(scan)


@hookimpl
def scout_erase(workspace: Workspace, erasure: Erasure) -> None:
    from ._tables import erase

    erase(workspace, erasure.post_keys)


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
