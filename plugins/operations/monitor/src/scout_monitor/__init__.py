"""Serves /metrics and /health from `scout watch`, `scout worker` and `scout web`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scout_core import hookimpl

if TYPE_CHECKING:
    from contextlib import AbstractContextManager

    import click

    from scout_core import Workspace
    from scout_live.api import Watch
    from scout_web import Route


@hookimpl
def scout_extend_command(name: str, command: click.Command) -> None:
    if name in ("watch", "worker"):
        from ._server import add_options

        add_options(command)


@hookimpl(optionalhook=True)
def scout_watching(watch: Watch) -> AbstractContextManager[object]:
    from ._server import serving

    return serving(watch.workspace)


@hookimpl(optionalhook=True)
def scout_working(workspace: Workspace) -> AbstractContextManager[object]:
    from ._server import serving

    return serving(workspace)


@hookimpl(optionalhook=True)
def scout_web_routes(workspace: Workspace) -> list[Route]:
    from scout_web import Route

    from ._monitor import Monitor

    monitor = Monitor(workspace)
    return [Route("/metrics", monitor.metrics), Route("/health", monitor.health, public=True)]
