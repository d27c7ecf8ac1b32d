"""What it takes to keep Scout running: sources, their health, and what is kept of their posts."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scout_core import Component, hookimpl, kinds

from ._hooks import LiveHooks

if TYPE_CHECKING:
    from scout_core import Scan, Workspace

_COMMANDS = {
    "watch": ("_watch_command:watch", "Scan for ever, keeping streams open."),
    "doctor": ("_doctor:doctor", "Check the sources, models and store."),
    "forget": ("_forget:forget", "Erase all that an author wrote."),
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


@hookimpl(tryfirst=True)
def scout_after_scan(scan: Scan) -> str | None:
    from ._retention import apply_retention

    return apply_retention(scan.workspace)


@hookimpl(optionalhook=True)
def scout_digest_notices(workspace: Workspace) -> list[str]:
    from ._health import notices

    return notices(workspace)
