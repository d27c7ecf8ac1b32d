"""Lets an operator set Scout up, edit it and scan from the web UI. It has no public names."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scout_core import Component, Kind, hookimpl

if TYPE_CHECKING:
    import click

    from scout_web import Page, Panel

    from ._background import Background

__all__: list[str] = []

BACKGROUND: Kind[Background] = Kind("background")
"""This is a component so that the command and the pages share one, which ends with them."""


@hookimpl
def scout_components() -> list[Component]:
    summary = "Scans, and applies edits and grades, while the web UI is served."
    return [Component(BACKGROUND, "web", "1", f"{__name__}._background:Background", summary)]


@hookimpl
def scout_extend_command(name: str, command: click.Command) -> None:
    if name == "web":
        from ._command import extend

        extend(command)


@hookimpl
def scout_web_pages() -> list[Page]:
    from ._pages import PAGES

    return PAGES


@hookimpl
def scout_web_panels() -> list[Panel]:
    from ._pages import PANELS

    return PANELS
