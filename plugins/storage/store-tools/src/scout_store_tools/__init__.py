"""Upkeep of the store: `scout store` and `scout project rename`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

from scout_core import Component, hookimpl, hookspec, kinds

if TYPE_CHECKING:
    from scout_core import Workspace

__all__: list[str] = []

_COMMANDS = {
    "store": ("_commands:store", "Copy, back up and restore the store."),
    "store copy": ("_commands:copy_", "Copy the store into an empty database, and verify it."),
    "store backup": ("_commands:backup", "Write the store to one file, even during a scan."),
    "store restore": ("_commands:restore", "Put a backup in the store's place."),
    "store create": ("_commands:create", "Start an empty store in a workspace that has had one."),
    "project rename": ("_renaming:rename", "Rename a project, and keep its posts and grades."),
}


class Hooks(Protocol):
    """The hooks that store-tools calls."""

    @hookspec
    def scout_project_renamed(self, workspace: Workspace, old: str, new: str) -> list[str]:
        """Move what you keep under a project's name. This runs inside the transaction that renames
        it. Return a sentence if something cannot follow, and otherwise None."""


@hookimpl
def scout_hookspecs() -> object:
    return Hooks


@hookimpl
def scout_components() -> list[Component]:
    return [
        Component(kinds.COMMAND, name, "1", f"{__name__}.{target}", summary)
        for name, (target, summary) in _COMMANDS.items()
    ]
