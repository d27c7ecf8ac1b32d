"""Keeps Scout running: `watch`, the `source` commands, and each source's health."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scout_core import Component, hookimpl, kinds

from ._hooks import LiveHooks

if TYPE_CHECKING:
    from collections.abc import Iterable

    from scout_core import Check, Workspace
    from scout_web import Page, Panel

_COMMANDS = {
    "watch": ("_watch_command:watch", "Scan for ever, keeping streams open."),
    "source": ("_source_commands:source", "Add and list sources."),
    "source add": ("_source_commands:add", "Add a source to scout.yaml."),
    "source list": ("_source_commands:list_", "List the sources, and how each is doing."),
}


@hookimpl
def scout_components() -> list[Component]:
    return [
        Component(kinds.COMMAND, name, "1", f"{__name__}.{target}", summary)
        for name, (target, summary) in _COMMANDS.items()
    ]


@hookimpl
def scout_sections() -> dict[str, str]:
    return {"watch": f"{__name__}._settings:WatchSettings"}


@hookimpl
def scout_hookspecs() -> object:
    return LiveHooks


@hookimpl
def scout_checks(workspace: Workspace) -> Iterable[Check]:
    from ._health import checks

    return checks(workspace)


@hookimpl(optionalhook=True)
def scout_digest_notices(workspace: Workspace) -> list[str]:
    from ._health import notices

    return notices(workspace)


@hookimpl(optionalhook=True)
def scout_web_pages() -> list[Page]:
    from ._pages import PAGES

    return PAGES


@hookimpl(optionalhook=True)
def scout_web_panels() -> list[Panel]:
    from ._pages import PANELS

    return PANELS
