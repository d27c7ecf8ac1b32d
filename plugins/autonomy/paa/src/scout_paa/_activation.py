"""Writing a task's next declaration."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from scout_core import Workspace

from . import _folder, _ledger
from ._evidence import restore_evidence
from ._records import AutonomyError, Declaration
from ._tasks import survey, task_named, tasks
from ._validation import validate


def activate(
    workspace: Workspace, task: str, *, per_project: bool | None = None, start_at: str | None = None
) -> Declaration:
    """Enforce a task. What is left out stays as it is. A new version resets every position."""
    changes: dict[str, Any] = {"deployment": "active"}
    if start_at:
        changes["initial_position"] = start_at
    if per_project is not None:
        changes["scopes"] = sorted(workspace.dossiers()) if per_project else None
        if changes["scopes"] == []:
            raise AutonomyError("there is no project to give a scope; add one first")
    return _redeclare(workspace, task, changes)


def deactivate(workspace: Workspace, task: str) -> Declaration:
    """Go back to the deployment that the task was shipped with, or else to shadow."""
    first = _folder.shipped().get(task)
    return _redeclare(workspace, task, {"deployment": first.deployment if first else "shadow"})


def _redeclare(workspace: Workspace, task: str, changes: dict[str, Any]) -> Declaration:
    tasks(workspace)  # What this finds is committed, even if the rest is refused.
    with workspace.store.transaction():
        current = task_named(workspace, task).require()
        content = {k: v for k, v in {**current.content, **changes}.items() if v is not None}
        if content == current.content:
            return current
        following = Declaration({**content, "version": current.version + 1})
        validate(workspace, following)
        _folder.write(workspace, following)
        return task_named(workspace, task).require()


def restore(workspace: Workspace) -> Iterator[Path]:
    """Write what this folder lacks of the store's declarations and evidence."""
    tasks(workspace)
    for name, task in survey(workspace).items():
        if task.change == "behind" or task.file is None:
            yield _folder.write(workspace, _ledger.in_force(workspace)[name])
    yield from restore_evidence(workspace)
