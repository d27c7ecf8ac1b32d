"""PAA documents: `scout paa export` and `scout paa validate`. Its public names are in `api`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Protocol

from scout_core import Component, hookimpl, hookspec, kinds

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from datetime import datetime

    from scout_core import Workspace
    from scout_llm.api import Call

__all__ = ["Hooks"]

_COMMANDS = {
    "export": "Write verdicts, decisions, model calls or events as PAA documents.",
    "validate": "Check PAA documents and event histories.",
}


class Hooks(Protocol):
    """The hooks that paa-records calls."""

    @hookspec
    def scout_evidence_records(
        self, workspace: Workspace, since: datetime | None
    ) -> list[Iterable[dict[str, Any]]]:
        """Yield an evidence record for each verdict of a task of your own, for `paa export`."""

    @hookspec
    def scout_model_calls(
        self, workspace: Workspace, since: datetime | None
    ) -> list[Iterable[Call]]:
        """Yield the calls made to language models, which become operating records."""


@hookimpl
def scout_hookspecs() -> object:
    return Hooks


@hookimpl
def scout_components() -> Iterator[Component]:
    for name, summary in _COMMANDS.items():
        yield Component(kinds.COMMAND, f"paa {name}", "1", f"{__name__}._commands:{name}", summary)


@hookimpl(optionalhook=True)
def scout_mandate(workspace: Workspace, project: str, at: datetime) -> dict[str, Any]:
    from ._export import Timeline

    declaration = Timeline(workspace).declaration(at)
    scope = None if None in declaration.scopes else project
    return {"task": declaration.task, "declaration_version": declaration.version, "scope": scope}
