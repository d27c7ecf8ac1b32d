"""`scout stats`."""

from typing import Any

import click

from scout_core import Workspace, json_option, pass_workspace, plural, say, say_json

from .._figures import Figures, Period, ProjectFigures, Rate, figures
from .options import project_option


@click.command()
@project_option
@click.option(
    "--by",
    "period",
    type=click.Choice(["day", "week", "month"]),
    default="week",
    show_default=True,
    help="The length of a period.",
)
@json_option
@pass_workspace
def stats(workspace: Workspace, project: str | None, period: Period, as_json: bool) -> None:
    """Show how often Scout was right, by your grades, in each period in which it judged posts.

    Most graded posts were chosen for their scores. The random sample was not, so its precision and
    recall speak for all of a project's posts. Brackets hold 95% intervals.
    """
    projects = figures(workspace, project, period)
    if as_json:
        say_json({"period": period, "projects": [_project_json(each) for each in projects]})
        return
    for each in projects:
        say(each.project)
        say(f"  {period.upper() + ' OF':<12}GRADED  {'PRECISION':<32}DRAFTS ACCEPTED")
        for label, row in [*each.periods.items(), ("all", each.overall)]:
            rates = f"{_shown(row.precision):<32}{_shown(row.drafts_accepted)}"
            say(f"  {label!s:<12}{row.graded:>6,}  {rates}")
        if (sample := each.random_sample).graded:
            say(f"  Unbiased, from a random sample of {plural(sample.graded, 'post')}:")
            say(
                f"    precision {_shown(sample.precision)}\n    recall    {_shown(sample.recall)}\n"
            )
        else:
            say(f"  No unbiased figure yet: `{workspace.command} grade` draws the random sample.\n")
    if not projects:
        say(f"No grades yet. Run `{workspace.command} grade`.")


def _shown(rate: Rate) -> str:
    if rate.value is None:
        return "-"
    low, high = rate.interval
    return f"{rate.value:.2f} [{low:.2f}, {high:.2f}] of {rate.total:,}"


def _project_json(project: ProjectFigures) -> dict[str, Any]:
    return {
        "project": project.project,
        **_json(project.overall),
        "periods": [{"start": str(day), **_json(row)} for day, row in project.periods.items()],
        "random_sample": _json(project.random_sample),
    }


def _json(row: Figures) -> dict[str, Any]:
    rates = ("precision", "recall", "drafts_accepted")
    return {"graded": row.graded, **{name: getattr(row, name).as_json() for name in rates}}
