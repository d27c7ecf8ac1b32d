"""Tries a candidate on graded history. The public names are those in `api`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Protocol

from scout_core import Component, hookimpl, hookspec, kinds
from scout_store_sql import SCHEMA

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping
    from datetime import datetime

    from scout_core import Workspace

__all__: list[str] = []

_COMMANDS = {
    "replay": "Try an evaluator, model or prompt on graded history.",
    "report": "Compare replays with what Scout did at the time.",
}


class _Hooks(Protocol):
    @hookspec(firstresult=True)
    def scout_mandate(
        self, workspace: Workspace, project: str, at: datetime
    ) -> Mapping[str, Any] | None:
        """Return the `task`, `declaration_version` and `scope` that governed a project then."""


@hookimpl
def scout_hookspecs() -> object:
    return _Hooks


@hookimpl
def scout_components() -> Iterator[Component]:
    summary = "Replays, and what each made of each post."
    yield Component(SCHEMA, "replay", "1", f"{__name__}._tables:schema", summary)
    for name, summary in _COMMANDS.items():
        target = f"{__name__}._commands:{name}"
        yield Component(kinds.COMMAND, f"feedback {name}", "1", target, summary)
