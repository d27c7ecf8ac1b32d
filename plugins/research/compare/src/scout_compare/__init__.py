"""Scores evaluators on labelled posts."""

from scout_core import Component, Kind, hookimpl, kinds


@hookimpl
def scout_components() -> list[Component]:
    summary = "Score evaluators on labelled posts."
    return [
        Component(kinds.COMMAND, "compare", "1", f"{__name__}._command:compare", summary),
        Component(Kind("comparer"), "compare", "1", f"{__name__}._comparison:Comparer", summary),
    ]
