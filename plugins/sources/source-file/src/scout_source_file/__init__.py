"""Reads posts from a file or from standard input."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scout_core import Component, Kind, hookimpl, kinds

if TYPE_CHECKING:
    import click

    from .api import Format

FORMAT: Kind[Format] = Kind("format")
"""A platform's own JSON, which `scan --from` can then import."""


@hookimpl
def scout_components() -> list[Component]:
    summary = "Posts in JSON Lines, JSON or CSV."
    factory, settings = f"{__name__}._source:FileSource", f"{__name__}._settings:Settings"
    return [Component(kinds.SOURCE, "file", "1", factory, summary, settings=settings)]


@hookimpl
def scout_sections() -> dict[str, str]:
    return {"files": f"{__name__}._settings:FileSettings"}


@hookimpl
def scout_extend_command(name: str, command: click.Command) -> None:
    if name == "scan":
        from ._settings import add_column_option

        add_column_option(command)
