"""`scout doctor`. A plugin adds checks of its own through the core's `scout_checks` hook."""

from scout_core import Component, hookimpl, kinds


@hookimpl
def scout_components() -> list[Component]:
    summary = "Check the sources, models and store."
    return [Component(kinds.COMMAND, "doctor", "1", f"{__name__}._command:doctor", summary)]
