"""Fits the judge and the fact matcher to another embedding model."""

from scout_core import Component, hookimpl, kinds


@hookimpl
def scout_components() -> list[Component]:
    summary = "Fit the judge's weights to the embedding model."
    return [Component(kinds.COMMAND, "calibrate", "1", f"{__name__}._command:calibrate", summary)]
