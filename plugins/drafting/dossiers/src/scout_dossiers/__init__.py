"""`project add --from` and `project accept`. The public names are those in `api`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

from scout_core import Component, hookimpl, hookspec, kinds

if TYPE_CHECKING:
    import click

    from scout_core import Dossier, Workspace

__all__: list[str] = []


class Hooks(Protocol):
    @hookspec(firstresult=True)
    def scout_improve_dossier(self, workspace: Workspace, dossier: Dossier) -> Dossier | None:
        """Return a better version of a dossier that was proposed from a README, as a language model
        might write it. It is not saved yet, and its `proposed_facts` are the README's sentences."""

    @hookspec
    def scout_before_accept(self, workspace: Workspace, project: str) -> None:
        """Proposed facts are about to be accepted. Raise `ScoutError` to refuse that."""


@hookimpl
def scout_hookspecs() -> type[Hooks]:
    return Hooks


@hookimpl
def scout_components() -> list[Component]:
    summary = "Accept proposed facts, so that drafts may use them."
    return [Component(kinds.COMMAND, "project accept", "1", f"{__name__}._cli:accept", summary)]


@hookimpl
def scout_extend_command(name: str, command: click.Command) -> None:
    if name == "project add":
        from ._cli import add_from_option

        add_from_option(command)
