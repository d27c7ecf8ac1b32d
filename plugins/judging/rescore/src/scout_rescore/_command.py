"""`scout rescore`."""

from collections.abc import Mapping
from datetime import datetime

import click

from scout_core import Moment, Workspace, json_option, log, pass_workspace, plural, say, say_json

from ._rescoring import rescore


@click.command("rescore")
@click.option(
    "--since",
    type=Moment(),
    help="Posts stored since this date, or within this age, such as 90d. [default: 30d]",
)
@click.option("--project", metavar="SLUG", help="Only this project.")
@click.option("--evaluator", metavar="NAME", help="The judge of relevance, for this run.")
@json_option
@pass_workspace
def command(
    workspace: Workspace,
    since: datetime | None,
    project: str | None,
    evaluator: str | None,
    as_json: bool,
) -> None:
    """Judge stored posts again, with today's dossiers and grades.

    Every listed score is refreshed. No evaluation changes: where the outcome differs, a new one
    is appended. Nothing is fetched.
    """
    if evaluator:
        workspace.override(relevance=evaluator)
    result = rescore(workspace, since=since, project=project)
    for postponed in result.postponed:
        (log.error if postponed.fault else log.warning)("%s", postponed.reason)
    if failed := result.counts["failed"]:
        log.warning("%s failed. Earlier results stand.", plural(failed, "evaluation"))
    if as_json:
        say_json(result.counts)
    else:
        for line in [_summary(result.counts), *result.notes]:
            say(line)
    is_fault = any(postponed.fault for postponed in result.postponed)
    click.get_current_context().exit(1 if is_fault else 3 if failed else 0)


def _summary(figures: Mapping[str, int]) -> str:
    if not figures["rescored"] + figures["postponed"]:
        return "No post was stored in that time. To reach further back, use --since."
    left = f" {figures['postponed']:,} were left as they were." if figures["postponed"] else ""
    return (
        f"Rescored {plural(figures['rescored'], 'evaluation')}: {figures['now_relevant']:,} now "
        f"relevant, {figures['no_longer_relevant']:,} no longer.{left}"
    )
