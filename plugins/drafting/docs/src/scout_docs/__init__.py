"""Finds the passages of a project's docs that answer a post. Its public names are in `api`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from scout_core import Component, Kind, hookimpl, kinds
from scout_store_sql import SCHEMA

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    import click

    from scout_core import Check, Evaluation, Scan, Section, Workspace
    from scout_web import Page, Panel

    from ._library import Libraries

__all__: list[str] = []

LIBRARIES: Kind[Libraries] = Kind("index")

_COMMANDS = {
    "answer": ("answer", "Find the passages of a project's docs that answer a question."),
    "docs": ("docs", "Read the projects' docs, and keep their facts in step."),
    "docs read": ("read", "Read what has changed, and say what was skipped."),
    "docs confirm": ("confirm", "Say that facts still hold, though their passages changed."),
}


@hookimpl
def scout_components() -> Iterator[Component]:
    summary = "Ranks the passages of each project's docs, by meaning and by words."
    yield Component(LIBRARIES, "docs", "1", f"{__name__}._library:Libraries", summary)
    summary = "The passages of the projects' docs, and their vectors."
    yield Component(SCHEMA, "docs", "1", f"{__name__}._tables:schema", summary)
    for name, (target, summary) in _COMMANDS.items():
        yield Component(kinds.COMMAND, name, "1", f"{__name__}._cli:{target}", summary)


@hookimpl(tryfirst=True)  # The digest shows passages.
def scout_after_scan(scan: Scan) -> str | None:
    from ._reporting import read_after_scan

    return read_after_scan(scan)


@hookimpl
def scout_why(workspace: Workspace, evaluation: Evaluation) -> Iterator[Section]:
    from ._reporting import why

    return why(workspace, evaluation)


@hookimpl
def scout_checks(workspace: Workspace) -> Iterator[Check]:
    from ._reporting import checks

    return checks(workspace)


@hookimpl
def scout_extend_command(name: str, command: click.Command) -> None:
    if name == "project check":
        from ._cli import check_docs_too

        check_docs_too(command)


@hookimpl(optionalhook=True)
def scout_digest_passages(
    workspace: Workspace, evaluations: Sequence[Evaluation]
) -> dict[int, dict[str, Any]]:
    from ._answering import suggestions

    return {id: each.row() for id, each in suggestions(workspace, evaluations).items()}


@hookimpl(optionalhook=True)
def scout_project_renamed(workspace: Workspace, old: str, new: str) -> None:
    from ._tables import rename

    rename(workspace, old, new)


@hookimpl(optionalhook=True)
def scout_web_pages() -> list[Page]:
    from ._pages import PAGES

    return PAGES


@hookimpl(optionalhook=True)
def scout_web_panels() -> list[Panel]:
    from ._pages import PANELS

    return PANELS
