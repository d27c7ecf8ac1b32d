"""The hooks that this plugin calls. Implement one with `@hookimpl(optionalhook=True)`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Protocol, cast

from scout_core import hookspec

if TYPE_CHECKING:
    from collections.abc import Callable
    from contextlib import AbstractContextManager

    from scout_core import Workspace

    from ._watch import Watch


class LiveHooks(Protocol):
    @hookspec
    def scout_watching(self, watch: Watch) -> list[AbstractContextManager[object]]:
        """A watch is about to start. You may replace its `assess`, and may return a context
        manager, such as a server, which stays open until the watch ends."""

    @hookspec
    def scout_tick(self, workspace: Workspace) -> None:
        """Called about once a second during a watch, posts or no posts, on a thread that does
        nothing else. An error is reported, and the next tick still comes."""


def live_hooks(workspace: Workspace) -> LiveHooks:
    return cast(LiveHooks, workspace.hooks)


def one_by_one(hook: Any, workspace: Workspace) -> list[tuple[str, Callable[[], Any]]]:
    """Pair each plugin's name with its call of a hook, so that one can fail and the rest run."""

    def call(each: Any) -> Callable[[], Any]:
        return lambda: each.function(*(workspace for _ in each.argnames))

    return [(each.plugin_name, call(each)) for each in hook.get_hookimpls()]
