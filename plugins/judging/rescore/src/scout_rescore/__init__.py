"""Judges stored posts again. Its public names are in `api`."""

from scout_core import Component, hookimpl, kinds


@hookimpl
def scout_components() -> list[Component]:
    summary = "Judge stored posts again, with today's dossiers and grades."
    return [Component(kinds.COMMAND, "rescore", "1", f"{__name__}._command:command", summary)]
