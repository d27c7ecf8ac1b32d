"""The annotator `intent`, which says what a post's author wants. It has no public names."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scout_core import Component, hookimpl, kinds

if TYPE_CHECKING:
    from scout_web import Page, Panel

__all__: list[str] = []

INTENTS = ("question", "problem", "request", "praise", "leaving", "mention")


@hookimpl
def scout_components() -> list[Component]:
    summary = "What a post's author wants, from its words and its vector, on this machine."
    return [Component(kinds.ANNOTATOR, "intent", "1", f"{__name__}._annotator:Intents", summary)]


@hookimpl(optionalhook=True)
def scout_web_pages() -> list[Page]:
    from ._pages import PAGES

    return PAGES


@hookimpl(optionalhook=True)
def scout_web_panels() -> list[Panel]:
    from ._pages import PANELS

    return PANELS
