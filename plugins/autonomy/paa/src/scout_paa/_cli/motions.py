"""The commands that make, settle and list motions."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from scout_core import Workspace, pass_workspace

from .. import _motions
from .._evidence import MAX_BYTES
from .._records import AutonomyError
from .group import actor_option, emit, one_line_option, scope_option

_reason_option = click.option("--reason", required=True, help="Why. It is kept for good.")


@click.command()
@click.argument("task")
@click.option("--to", metavar="POSITION", required=True, help="The position to move to.")
@click.option(
    "--evidence",
    "path",
    metavar="FILE",
    required=True,
    type=click.Path(path_type=Path),
    help="To promote an active task, an eligible decision artifact.",
)
@click.option(
    "--attach",
    metavar="FILE",
    multiple=True,
    type=click.Path(path_type=Path),
    help="More evidence for the artifact to cite, such as a witness report. Repeat it for more.",
)
@scope_option
@actor_option
@click.option("--reason", help="Why. It is kept for good.")
@one_line_option
@pass_workspace
def propose(
    workspace: Workspace, /, path: Path, attach: Sequence[Path], one_line: bool, **terms: Any
) -> None:
    """Ask for a change in TASK's position. Nothing changes until the motion is approved."""
    evidence, *attachments = map(_read, [path, *attach])
    motion = _motions.propose(workspace, evidence=evidence, attachments=attachments, **terms)
    emit(motion.to_json_dict(), one_line)


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise AutonomyError(f"{path}: {error.strerror}") from error


@click.command()
@click.argument("motion_id")
@_reason_option
@actor_option
@one_line_option
@pass_workspace
def approve(workspace: Workspace, /, one_line: bool, **decision: Any) -> None:
    """Approve a motion, and change the position with it.

    Its evidence is hashed again. A promotion needs an approver other than its proposer.
    """
    emit(_motions.approve(workspace, **decision).to_json_dict(), one_line)


@click.command()
@click.argument("motion_id")
@_reason_option
@actor_option
@one_line_option
@pass_workspace
def reject(workspace: Workspace, /, one_line: bool, **decision: Any) -> None:
    """Reject a motion. It can never be approved afterwards."""
    emit(_motions.reject(workspace, **decision).to_json_dict(), one_line)


@click.command()
@click.argument("task")
@_reason_option
@scope_option
@actor_option
@click.option(
    "--source-row",
    "source_rows",
    metavar="TABLE:ID",
    multiple=True,
    help="A record that prompted this, such as evaluations:42. Repeat it for more.",
)
@one_line_option
@pass_workspace
def demote(workspace: Workspace, /, one_line: bool, **motion: Any) -> None:
    """Make TASK's declared demotion at once. It needs no evidence file and no second operator."""
    emit(_motions.demote(workspace, **motion).to_json_dict(), one_line)


@click.command()
@click.option("--status", metavar="S", help="proposed, approved, rejected or executed.")
@click.option("--task", metavar="TASK", help="Only this task's.")
@one_line_option
@pass_workspace
def list_(workspace: Workspace, status: str | None, task: str | None, one_line: bool) -> None:
    """Print motions, oldest first."""
    found = _motions.motions(workspace, status=status, task=task)
    emit({"motions": [each.to_json_dict() for each in found]}, one_line)
