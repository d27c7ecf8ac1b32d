"""`scout gaps`: the questions that no fact answered. The public names are those in `api`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scout_core import Component, hookimpl, kinds

if TYPE_CHECKING:
    from scout_web import Page, Panel

__all__: list[str] = []


@hookimpl
def scout_components() -> list[Component]:
    summary = "Group the relevant posts that no fact answered."
    return [Component(kinds.COMMAND, "gaps", "1", f"{__name__}._cli:gaps", summary)]


@hookimpl(optionalhook=True)
def scout_web_pages() -> list[Page]:
    from ._pages import PAGES

    return PAGES


@hookimpl(optionalhook=True)
def scout_web_panels() -> list[Panel]:
    from ._pages import PANELS

    return PANELS
