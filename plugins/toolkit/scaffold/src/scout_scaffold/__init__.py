"""Writes a working plugin to start from."""

from scout_core import Component, hookimpl, kinds


@hookimpl
def scout_components() -> list[Component]:
    summary = "Write a working plugin to start from."
    return [Component(kinds.COMMAND, "plugins new", "1", f"{__name__}._new:new", summary)]
