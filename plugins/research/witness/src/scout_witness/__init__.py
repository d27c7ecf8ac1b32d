"""Tests whether a system learns. Its public names are the two kinds, and those in `api`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scout_core import Component, Kind, hookimpl, kinds

if TYPE_CHECKING:
    from ._protocols import House, RequestProcess

__all__ = ["HOUSE", "REQUESTS"]

HOUSE: Kind[House] = Kind("house")
"""A system under test. Its factory takes the workspace and a `Setting`."""

REQUESTS: Kind[RequestProcess] = Kind("requests")
"""What draws a house's histories. Its factory takes the workspace and a `Setting`."""


_COMMAND = "A folder as state, and a program that speaks JSON Lines. It is no sandbox."
_SCOUT = "Scout's relevance filter, which learns from grades. It is no software house."
_PROGRAM = "A program that draws requests and assesses answers, in JSON Lines."
_LABELLED = "Labelled posts, with another project of interest in each era."


@hookimpl
def scout_components() -> list[Component]:
    return [
        Component(kind, name, "1", f"{__name__}.{target}", summary)
        for kind, name, target, summary in (
            (kinds.COMMAND, "witness", "_commands:witness", "Test whether a system really learns."),
            (HOUSE, "command", "_command_house:CommandHouse", _COMMAND),
            (HOUSE, "scout", "_scout_house:ScoutHouse", _SCOUT),
            (REQUESTS, "command", "_command_requests:CommandRequests", _PROGRAM),
            (REQUESTS, "labelled", "_labelled_requests:LabelledRequests", _LABELLED),
        )
    ]
