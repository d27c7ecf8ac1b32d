"""`scout grade`."""

from contextlib import suppress

import click

from scout_core import ScoutError, Status, Workspace, pass_workspace, plural, say

from .._queue import Queued, queue
from .options import evaluation_argument, grader_option, number, project_option
from .session import GradingSession


class _OrAnId(click.Group):
    """A command group that also accepts an evaluation's id in place of a subcommand."""

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        return ("ID", _one, args) if args[0].isdigit() else super().resolve_command(ctx, args)


@click.group(cls=_OrAnId, invoke_without_command=True, subcommand_metavar="[ID | COMMAND ...]")
@project_option
@click.option("--scan", "scan_id", metavar="ID", type=number, help="Only what this scan judged.")
@click.option("--drafts", is_flag=True, help="Only drafts that nobody has accepted or failed.")
@click.option("--limit", metavar="N", type=click.IntRange(min=1), help="Stop after this many.")
@grader_option
@click.pass_context
def grade(
    ctx: click.Context,
    project: str | None,
    scan_id: int | None,
    drafts: bool,
    limit: int | None,
    grader: str | None,
) -> None:
    """Grade the queue with single keys, or the one evaluation ID.

    The queue mixes the best ungraded posts with the closest calls, dropped posts included. A tenth
    of it is drawn at random, for `scout stats`. Each grade is saved as you give it.
    """
    if ctx.invoked_subcommand:
        given = (ctx.get_parameter_source(name) for name in ctx.params)
        if click.core.ParameterSource.COMMANDLINE in given:
            ctx.fail(f"put options after the {ctx.invoked_subcommand}, not before it")
        return
    workspace: Workspace = ctx.obj
    session = GradingSession(workspace, grader)
    with suppress(EOFError, KeyboardInterrupt):
        while limit is None or len(session.saved) < limit:
            # The queue is read again each time, since a scan or another operator may have changed
            # it.
            done = session.skipped | {item.evaluation.id for item, _ in session.saved}
            items = queue(workspace, 1, project=project, scan_id=scan_id, drafts=drafts, skip=done)
            if not items:
                say("\nNothing is left to grade.")
                break
            session.grade(items[0])
            if not session.saved or session.saved[-1][0] is not items[0]:
                session.skipped.add(items[0].evaluation.id)
    _close(workspace, session)


@click.command()
@evaluation_argument
@grader_option
@pass_workspace
def _one(workspace: Workspace, evaluation_id: int, grader: str | None) -> None:
    """Grade one evaluation, or grade it again."""
    evaluation = workspace.evaluation(evaluation_id)
    if evaluation.erased or evaluation.status is Status.FAILED:
        why = "was erased" if evaluation.erased else "could not be judged"
        raise ScoutError(f"the post of evaluation {evaluation_id} {why}, so it cannot be graded")
    session = GradingSession(workspace, grader)
    with suppress(EOFError, KeyboardInterrupt):
        session.grade(Queued(evaluation, "chosen"))
    _close(workspace, session)


def _close(workspace: Workspace, session: GradingSession) -> None:
    say(f"\nSaved {plural(len(session.saved), 'grade')}.")
    if session.saved:
        command = workspace.command
        say(f"Next: `{command} rescore` applies them, and `{command} stats` shows precision.")
