"""`scout mcp`, which serves a workspace to an agent."""

from scout_core import Component, hookimpl, kinds

__all__: list[str] = []


@hookimpl
def scout_components() -> list[Component]:
    summary = "Serve this workspace to an agent, over the Model Context Protocol."
    return [Component(kinds.COMMAND, "mcp", "1", f"{__name__}._command:mcp", summary)]
