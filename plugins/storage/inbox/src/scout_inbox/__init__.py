"""Offers the reader for SQL stores. Its public names are `GRADEBOOK` and those in `api`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scout_core import Component, Kind, hookimpl, kinds
from scout_store_sql import SCHEMA

if TYPE_CHECKING:
    from collections.abc import Iterator

    from scout_core import Erasure, Evaluation, Section, Workspace

    from ._gradebook import Gradebook

__all__ = ["GRADEBOOK"]

GRADEBOOK: Kind[Gradebook] = Kind("gradebook")
"""Tells the inbox what operators have graded. With none installed, nothing is graded."""


@hookimpl
def scout_components() -> Iterator[Component]:
    summary = "Search, views and paging, on an SQL store."
    yield Component(kinds.READER, "inbox", "1", f"{__name__}._inbox:Inbox", summary)
    # Stored workspaces know the table of done marks under this name.
    yield Component(SCHEMA, "web", "1", f"{__name__}._done:schema", "Done marks.")
    summary = "Mark posts as dealt with."
    yield Component(kinds.COMMAND, "done", "1", f"{__name__}._command:done", summary)


@hookimpl
def scout_erase(workspace: Workspace, erasure: Erasure) -> None:
    from ._done import forget

    forget(workspace, erasure.post_keys)


@hookimpl
def scout_why(workspace: Workspace, evaluation: Evaluation) -> list[Section]:
    from ._done import sections

    return sections(workspace, evaluation)
