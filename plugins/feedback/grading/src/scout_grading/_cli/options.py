"""Parameters that the commands share."""

import click

from scout_core import make_search, operator_name

ID = click.IntRange(1, 2**63 - 1)


def number(text: str) -> int:
    """Convert as `ID` does. An option of type `ID` would show that long range in its help."""
    return int(ID(text))


def _known(ctx: click.Context, _: click.Parameter, project: str | None) -> str | None:
    return make_search(ctx.obj, project=project).project


evaluation_argument = click.argument("evaluation_id", metavar="ID", type=ID)
grader_option = click.option(
    "--grader",
    metavar="NAME",
    envvar="SCOUT_GRADER",
    default=operator_name,
    help="The name to record. [default: SCOUT_GRADER, or your login]",
)
project_option = click.option("--project", metavar="P", callback=_known, help="Only this project.")
