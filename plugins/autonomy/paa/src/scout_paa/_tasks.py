"""Brings the folder's declarations into force, and reads positions under them.

The store decides what is in force, and a task's version never goes down.
"""

from collections.abc import Collection
from typing import Literal

from attrs import evolve, frozen

from scout_core import Workspace

from . import _folder, _ledger
from ._bindings import unbound
from ._folder import File
from ._records import AutonomyError, Declaration, Position

type Change = Literal["none", "behind", "unreadable", "new", "edited", "rolled back"]


def change_of(
    file: File | None, current: Declaration | None, held: str, known: Collection[str]
) -> Change:
    """How a task's newest file stands to the declaration in force.

    `held` is the hash that this folder last agreed on, and `known` has every one ever in force.
    """
    offered = file and file.declaration
    if file and not offered:
        return "unreadable"
    if current is None or (offered and offered.version > current.version):
        return "new"
    if offered and offered.sha256 == current.sha256:
        return "none"
    if offered and offered.version == current.version:
        return "edited" if held == current.sha256 or offered.sha256 not in known else "behind"
    if held == current.sha256 and current.adopted_at:
        return "rolled back"
    return "behind" if offered else "none"


@frozen
class Task:
    name: str
    declaration: Declaration | None
    """This is the one in force, or None if the task has only a file that cannot be used."""
    file: File | None
    change: Change
    problem: str = ""

    def require(self) -> Declaration:
        """The declaration in force, unless the task fails to load."""
        if self.problem or not self.declaration:
            raise AutonomyError(self.problem)
        return self.declaration

    @property
    def meant_active(self) -> bool:
        refused = self.problem and self.change not in ("none", "behind")
        return bool(refused and self.file and self.file.asks_for_enforcement)


def survey(workspace: Workspace) -> dict[str, Task]:
    """Every task as it stands. Changes nothing."""
    history, files = _ledger.all_declarations(workspace), _folder.newest_files(workspace)
    current, known = {each.task: each for each in history}, {each.sha256 for each in history}
    found = {}
    for name in sorted({*current, *files}):
        file, declaration = files.get(name), current.get(name)
        change = change_of(file, declaration, _folder.agreed_hash(workspace, name), known)
        if file and change in ("new", "edited", "unreadable"):
            problem = _fault(workspace, file)
        else:
            problem = unbound(workspace, current[name])
        found[name] = Task(name, declaration, file, change, problem)
    return found


def tasks(workspace: Workspace) -> dict[str, Task]:
    """Every task, once the changes made in this folder have taken effect."""
    found = survey(workspace)
    if any(map(_is_due, found.values())):
        with workspace.store.transaction():
            for task in filter(_is_due, survey(workspace).values()):  # Again, under the lock.
                _take_effect(workspace, task)
            found = survey(workspace)
    for task in found.values():
        if task.change == "none" and task.file and task.declaration:
            _folder.note_agreed_hash(workspace, task.name, task.declaration.sha256)
    return found


def task_named(workspace: Workspace, name: str) -> Task:
    if name not in (found := tasks(workspace)):
        raise AutonomyError(f"no task is named {name!r} (tasks: {', '.join(found)})")
    return found[name]


def declarations(workspace: Workspace) -> dict[str, Declaration]:
    """The declarations in force, by task."""
    return {name: each.declaration for name, each in tasks(workspace).items() if each.declaration}


def position_in(workspace: Workspace, task: Task, scope: str | None) -> Position:
    declaration = task.declaration or task.require()
    if scope not in declaration.scopes:
        scopes = ", ".join(filter(None, declaration.scopes))
        advice = f"give --scope, as one of: {scopes}" if scopes else "leave out --scope"
        raise AutonomyError(f"{declaration} has no scope {scope!r}; {advice}")
    folded = _ledger.fold(workspace, declaration, scope)
    return evolve(folded, problem=task.problem or folded.problem, meant_active=task.meant_active)


def position_over(workspace: Workspace, task: Task, project: str) -> Position:
    declaration = task.declaration or task.require()
    scope = None if None in declaration.scopes else project
    if scope in declaration.scopes:
        return position_in(workspace, task, scope)
    advice = f"`{workspace.command} paa activate {task.name} --per-project` adds it"
    problem = task.problem or f"{declaration} has no scope for {project}. {advice}"
    return Position(declaration, project, None, problem, task.meant_active)


def position(workspace: Workspace, task: str, scope: str | None = None) -> Position:
    """The position in exactly this scope. To act on it, read it in the transaction that acts."""
    return position_in(workspace, task_named(workspace, task), scope)


def position_for(workspace: Workspace, task: str, project: str) -> Position:
    """The position that governs a project, whether or not the task has scopes."""
    return position_over(workspace, task_named(workspace, task), project)


def positions(workspace: Workspace) -> list[Position]:
    """Return one position for each task and scope."""
    return [
        position_in(workspace, task, scope)
        for task in tasks(workspace).values()
        for scope in (task.declaration.scopes if task.declaration else ())
    ]


def _fault(workspace: Workspace, file: File) -> str:
    from ._validation import validate  # jsonschema is slow to import, and files seldom change.

    try:
        if file.declaration:
            validate(workspace, file.declaration)
    except AutonomyError as error:
        return f"{file.path}: {error}"
    return file.fault


def _is_due(task: Task) -> bool:
    return task.change == "rolled back" or (task.change in ("new", "edited") and not task.problem)


def _take_effect(workspace: Workspace, task: Task) -> None:
    from ._demotion import demote_automatically

    current, offered = task.declaration, task.file and task.file.declaration
    if current and task.change != "new":
        reason = f"its declaration was {task.change}"
        for scope in current.scopes:
            demote_automatically(workspace, _ledger.fold(workspace, current, scope), reason)
    if current and task.change == "rolled back":
        _ledger.append(workspace, current)  # It stays in force, but its open motions lapse.
        _folder.note_agreed_hash(workspace, task.name, "")
    elif offered:
        _ledger.append(workspace, offered)
