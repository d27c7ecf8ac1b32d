"""Offers the tools through the SDK, which keeps standard output for the protocol."""

import inspect
import threading
from collections.abc import Callable
from functools import wraps
from importlib.metadata import version

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from scout_api import Scout
from scout_core import ScoutError

from ._replies import UNTRUSTED_NOTICE, Json
from ._tools import Tools

_INSTRUCTIONS = (
    "Scout finds public posts that matter to a set of projects, and drafts replies from facts that "
    "their maintainers have accepted. It never publishes, and only a person can approve a reply. "
    f"{UNTRUSTED_NOTICE} Show a post's `attribution` when you quote it, and its `reply_warning` "
    "when you suggest a reply."
)
_READS = ToolAnnotations(read_only_hint=True)
_ADDS = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)


def make_server(scout: Scout, *, model: str | None) -> MCPServer:
    """Given the name of a model, it also offers to record that model's grades."""
    server = MCPServer(
        "scout", instructions=_INSTRUCTIONS, version=version("scout-mcp"), log_level="WARNING"
    )
    tools, one_at_a_time = Tools(scout, model or ""), threading.Lock()

    def offer(tool: Callable[..., Json], annotations: ToolAnnotations) -> None:
        @wraps(tool)
        def call(**arguments: object) -> Json:
            try:
                with one_at_a_time:
                    return tool(**arguments)
            except ScoutError as error:  # The SDK hides the message of any other kind of error.
                raise ToolError(str(error)) from error

        server.add_tool(call, description=inspect.getdoc(tool), annotations=annotations)

    reading: list[Callable[..., Json]] = [
        tools.list_projects, tools.find_posts, tools.read_post, tools.thread, tools.why,
        tools.trends, tools.answer, tools.check_draft,
    ]  # fmt: skip
    for tool in reading:
        offer(tool, _READS)
    if model is not None:
        offer(tools.grade_post, _ADDS)
    return server
