"""The hooks that this plugin calls. Implement one with `@hookimpl(optionalhook=True)`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol, cast

from scout_core import hookspec

if TYPE_CHECKING:
    from collections.abc import Iterable
    from contextlib import AbstractContextManager
    from pathlib import Path

    from scout_core import Workspace


class WorkerHooks(Protocol):
    @hookspec
    def scout_working(self, workspace: Workspace) -> list[AbstractContextManager[object]]:
        """A worker is about to start. You may return a context manager, such as a server, which
        stays open until the worker ends."""

    @hookspec
    def scout_job_folders(self, workspace: Workspace) -> list[Iterable[Path]]:
        """Name the folders of small files, such as prompts, that you read while assessing. Those
        inside the workspace go to the workers through the store."""


def worker_hooks(workspace: Workspace) -> WorkerHooks:
    return cast(WorkerHooks, workspace.hooks)
