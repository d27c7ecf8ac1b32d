"""Parameters that the commands share."""

import getpass
from contextlib import suppress

import click

from scout_core import Query, Workspace

ID = click.IntRange(1, 2**63 - 1)


def number(text: str) -> int:
    """`ID` for an option, whose help would otherwise spell out that range."""
    return int(ID(text))


def _login() -> str | None:
    with suppress(KeyError, OSError):  # A container's user may have no name.
        return getpass.getuser()
    return None


def _known(ctx: click.Context, _: click.Parameter, project: str | None) -> str | None:
    workspace: Workspace = ctx.obj
    if project and not any(
        workspace.store.latest(Query(project=project, relevant_only=False, limit=1))
    ):
        workspace.dossier(project)  # A misspelt name is an error, not an empty list.
    return project


evaluation_argument = click.argument("evaluation_id", metavar="ID", type=ID)
grader_option = click.option(
    "--grader",
    metavar="NAME",
    envvar="SCOUT_GRADER",
    default=_login,
    help="The name to record. [default: SCOUT_GRADER, or your login]",
)
project_option = click.option("--project", metavar="P", callback=_known, help="Only this project.")
