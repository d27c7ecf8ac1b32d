"""The commands that show tasks, and write their declarations."""

import click

from scout_core import Workspace, json_option, log, pass_workspace, plural, say, say_json

from .. import _activation
from .._bindings import bindings
from .._explain import remark
from .._motions import motions, overtaken
from .._records import INBOUND, Declaration
from .._tasks import Task, position_in, task_named, tasks
from .._wording import meaning
from .group import emit, one_line_option, scope_option

_EFFECTS = {
    "manual": "Nothing will be drafted.",
    "hitl": "Each draft now waits for `{command} review`.",
}


@click.command()
@click.argument("task")
@scope_option
@one_line_option
@pass_workspace
def show(workspace: Workspace, task: str, scope: str | None, one_line: bool) -> None:
    """Print TASK's position, and the event that last changed it."""
    found = task_named(workspace, task)
    declaration = found.require()
    if words := remark(workspace, found):
        log.warning("%s", words)
    for binding in bindings(workspace, declaration):
        if not binding.identity:
            log.info("No installed plugin produces %s, so it is registered as future.", binding)
    emit(position_in(workspace, found, scope).as_json(), one_line)


@click.command()
@json_option
@pass_workspace
def status(workspace: Workspace, as_json: bool) -> None:
    """Show every task: its positions, what produces each verdict, and its open motions.

    Exits with 1 if a declaration fails to load.
    """
    found = tasks(workspace).values()
    for task in found:
        if task.declaration:
            (_print_json if as_json else _print)(workspace, task, task.declaration)
        if words := remark(workspace, task):
            log.warning("%s", words)
    for task in found:
        task.require()


def _print_json(workspace: Workspace, task: Task, declaration: Declaration) -> None:
    evaluators = [
        {**each.evaluator, "status": each.status, "producer": each.identity and each.identity.name}
        for each in bindings(workspace, declaration)
    ]
    for scope in declaration.scopes:
        held = position_in(workspace, task, scope)
        say_json({**held.as_json(), "problem": held.problem or None, "evaluators": evaluators})


def _print(workspace: Workspace, task: Task, declaration: Declaration) -> None:
    say(f"{declaration}: {declaration.deployment}")
    for scope in declaration.scopes:
        position = position_in(workspace, task, scope)
        words = f"{meaning(position.current, task.name)} ({position.current})"
        words = f"{scope}: {words}" if scope else words
        if event := position.event:
            words += f", since {event.created_at[:10]} ({event.actor}: {event.reason})"
        say(f"  position   {words}")
        if position.problem:
            say(f"  acting as  {position.effective}: {position.problem}")
    for each in bindings(workspace, declaration):
        say(f"  evaluator  {each}: {each.identity.name if each.identity else 'future'}")
    for motion in motions(workspace, status="proposed", task=task.name):
        where = f"{motion.scope} to" if motion.scope else "to"
        words = f"{motion.motion_id}: {where} {motion.to_position}, by {motion.proposed_by}"
        why = overtaken(workspace, motion)
        say(f"  overtaken  {words}; {why}" if why else f"  proposed   {words}")


@click.command()
@click.argument("task")
@click.option(
    "--per-project/--no-scopes", default=None, help="Give each project a position of its own."
)
@click.option("--start-at", type=click.Choice(list(_EFFECTS)), help="The initial position.")
@one_line_option
@pass_workspace
def activate(
    workspace: Workspace, task: str, per_project: bool | None, start_at: str | None, one_line: bool
) -> None:
    """Write TASK's next declaration, as active: from now on its position governs the work.

    A new version starts again at the initial position. If nothing would differ, none is written.
    """
    before = task_named(workspace, task).require()
    declaration = _activation.activate(workspace, task, per_project=per_project, start_at=start_at)
    _report(before, declaration, one_line)
    if task == INBOUND and declaration.version != before.version:
        effect = _EFFECTS[declaration.content["initial_position"]]
        log.info("%s", effect.format(command=workspace.command))


@click.command()
@click.argument("task")
@one_line_option
@pass_workspace
def deactivate(workspace: Workspace, task: str, one_line: bool) -> None:
    """Write TASK's next declaration, which is not enforced. Pending drafts stay pending."""
    before = task_named(workspace, task).require()
    _report(before, _activation.deactivate(workspace, task), one_line)


def _report(before: Declaration, after: Declaration, one_line: bool) -> None:
    document = {
        "task": after.task,
        "declaration_version": after.version,
        "deployment": after.deployment,
        "initial_position": after.content["initial_position"],
        "scopes": after.content.get("scopes"),
        "changed": after.version != before.version,
    }
    emit(document, one_line)


@click.command()
@pass_workspace
def restore(workspace: Workspace) -> None:
    """Write the declarations in force, and all evidence, from the store to this folder.

    Use it on another machine before approving a motion, or after files were lost.
    """
    written = list(_activation.restore(workspace))
    say(f"Wrote {plural(len(written), 'file')}.")
