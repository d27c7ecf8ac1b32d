"""`scout phase1`."""

from datetime import datetime
from pathlib import Path
from typing import Any

import click

from scout_core import (
    ConfigError,
    Dossier,
    Moment,
    ScoutError,
    Workspace,
    json_option,
    log,
    pass_workspace,
    progress,
    read_yaml,
    say,
    say_json,
    structure,
)
from scout_paa_records.api import Report, prints_report

from . import _audit
from ._parents import assess

_from_option = click.option(
    "--from", "start", type=Moment(), help="The window's start. [default: 14 days before its end]"
)
_to_option = click.option(
    "--to", "end", type=Moment(), help="Its end, which is not included. [default: now]"
)


def _filled(_: click.Context, __: click.Parameter, text: str) -> str:
    if not text.strip():
        raise click.BadParameter("it is blank")
    return text.strip()


class _Phase1(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (ScoutError, OSError) as error:  # Status 1 is kept for an audit that fails.
            raise ConfigError(str(error)) from error


@click.group(cls=_Phase1)
def phase1() -> None:
    """Audit whether replies have earned more autonomy."""


@click.command()
@_from_option
@_to_option
@click.option(
    "--approval-references",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Each project's approved dossier revision, and where that approval is.",
)
@click.option(
    "--db-path",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, resolve_path=True),
    help="A SQLite file to audit in place of the workspace's store.",
)
@click.option(
    "--dossier-root",
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of dossiers to audit in place of the workspace's.",
)
@click.option("--strict", is_flag=True, hidden=True, expose_value=False)
@prints_report
def audit(
    workspace: Workspace, db_path: str | None, dossier_root: Path | None, **options: Any
) -> Report:
    """Report on the declared window, and file an eligible or ineligible decision artifact.

    Only posts from live sources count. The exit status is 1 unless every criterion passes.
    """
    if db_path:
        workspace.override(store=f"sqlite:///{db_path}")
    if dossier_root:
        paths = dossier_root.glob("[!.]*.y*ml", case_sensitive=False)
        options["dossiers"] = [structure(read_yaml(path), Dossier, path) for path in paths]
    with progress("Auditing") as advance:
        return _audit.audit(workspace, advance=advance, **options)


@click.command()
@_from_option
@_to_option
@click.option("--scope", metavar="S", help="The scope, if the task declares any.")
@json_option
@pass_workspace
def sample(
    workspace: Workspace,
    start: datetime | None,
    end: datetime | None,
    scope: str | None,
    as_json: bool,
) -> None:
    """List the drafts in the audit's random sample that still need a grade."""
    waiting = _audit.ungraded_sample(workspace, scope=scope, start=start, end=end)
    for each in waiting:
        if as_json:
            say_json(each.row())
        else:
            say(f"{each.id:>6}  {each.project}  {' '.join(each.post.text.split())[:70]}")
    advice = f"Grade each with `{workspace.command} grade ID`."
    log.info("%s", advice if waiting else "No draft in the sample needs a grade.")


@click.command()
@click.argument("evaluation_id", type=click.IntRange(1, 2**63 - 1))
@click.option(
    "--without-parent-relevance",
    "relevance",
    required=True,
    type=click.Choice(["relevant", "not_relevant"]),
)
@click.option(
    "--without-parent-posture",
    "posture",
    required=True,
    type=click.Choice(["answer", "engage", "ask", "abstain"]),
    help="abstain, for a post that is not relevant.",
)
@click.option("--assessor", metavar="NAME", required=True, callback=_filled)
@click.option("--explanation", required=True, callback=_filled)
@pass_workspace
def parent_change(
    workspace: Workspace,
    evaluation_id: int,
    relevance: str,
    posture: str,
    assessor: str,
    explanation: str,
) -> None:
    """Record how a graded Bluesky reply would have been judged without its parent."""
    if relevance == "not_relevant" and posture != "abstain":
        raise click.UsageError("a post that is not relevant gets no draft; its posture is abstain")
    changed = assess(
        workspace,
        evaluation_id,
        relevant=relevance == "relevant",
        posture=posture,
        assessor=assessor,
        explanation=explanation,
    )
    say(f"Recorded: the parent {'changed the outcome' if changed else 'made no difference'}.")
