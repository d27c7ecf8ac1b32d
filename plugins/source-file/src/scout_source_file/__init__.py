"""Reads posts from a file or from standard input."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scout_core import Component, Kind, hookimpl, kinds

if TYPE_CHECKING:
    from .api import Format

FORMAT: Kind[Format] = Kind("format")
"""A platform's own JSON, which `scan --from` can then import."""


@hookimpl
def scout_components() -> list[Component]:
    summary = "Posts in JSON Lines, JSON or CSV."
    return [Component(kinds.SOURCE, "file", "1", f"{__name__}._source:FileSource", summary)]


@hookimpl
def scout_sections() -> dict[str, str]:
    return {"files": f"{__name__}._source:FileSettings"}
