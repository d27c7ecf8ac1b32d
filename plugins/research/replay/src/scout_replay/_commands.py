"""`scout feedback replay` and `scout feedback report`."""

import json
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from scout_core import (
    ConfigError,
    Moment,
    Workspace,
    json_option,
    log,
    pass_workspace,
    plural,
    printable,
    read_yaml,
    say,
    say_json,
)
from scout_llm.internal import model_phases

from . import _replay
from ._costs import read_catalog
from ._history import Scope
from ._markdown import markdown
from ._operating import operating_records
from ._runs import latest_run_id, read_run
from ._summary import summary
from ._variant import PHASES, Variant, workspace_for

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _run_id(text: str) -> int:
    return int(click.IntRange(1, 2**63 - 1)(text))


def _prompts(ctx: click.Context, param: click.Parameter, given: Sequence[str]) -> dict[str, Any]:
    prompts = {}
    for phase, _, path in (each.partition("=") for each in given):
        if phase not in PHASES or phase in prompts or not path:
            raise click.BadParameter(f"write PHASE=FILE, at most once each for {', '.join(PHASES)}")
        prompts[phase] = _FILE.convert(Path(path).expanduser(), param, ctx)
    return prompts


@click.command()
@click.option("--evaluator", metavar="NAME", help="Judge relevance with this one.")
@click.option("--model", metavar="NAME", help="Use this model, on the configured server.")
@click.option(
    "--prompt",
    "prompts",
    metavar="PHASE=FILE",
    multiple=True,
    callback=_prompts,
    help=f"Use this prompt for a phase: {', '.join(PHASES)}.",
)
@click.option("--config", metavar="FILE", type=_FILE, help="Keys to lay over scout.yaml.")
@click.option("--todays-dossiers", is_flag=True, help="Use these, and not those of the time.")
@click.option("--name", metavar="NAME", help="What reports call the candidate.")
@click.option("--project", metavar="P", help="Only this project.")
@click.option("--since", type=Moment(), help="Only posts judged from then on, or an age: 30d.")
@click.option("--limit", metavar="N", type=click.IntRange(min=1), help="Only the newest N posts.")
@click.option("--dry-run", is_flag=True, help="Count the posts and model calls, and stop.")
@json_option
@pass_workspace
def replay(
    workspace: Workspace,
    /,
    config: Path | None,
    name: str | None,
    project: str | None,
    since: datetime | None,
    limit: int | None,
    dry_run: bool,
    as_json: bool,
    **changes: Any,
) -> None:
    """Run a candidate over your graded posts, and compare it with what Scout did at the time.

    For each post it knows only the grades that existed then. With no options, the candidate is
    today's settings. No evaluation, grade or digest changes.
    """
    if not isinstance(settings := read_yaml(config) if config else {}, dict):
        raise ConfigError(f"{config}: expected keys of scout.yaml, such as `relevance: keywords`")
    variant = Variant(name=name or _name(config, **changes), settings=settings, **changes)
    scope = Scope(project=project, since=since, limit=limit)
    if dry_run:
        _estimate(workspace, variant, scope, as_json)
        return
    run = _replay.replay(workspace, variant, scope)
    found = summary(workspace, [run.id])
    if as_json:
        say_json(found)
    else:
        say(markdown(found))
        again = f"{workspace.command} feedback report --experiment-run-id {run.id}"
        log.info("Kept as replay %s. To see it again: %s", run.id, again)
    if run.stopped:
        log.warning("%s", run.stopped)
    if run.stopped or {"failed", "drafting_failed"} & set(found["runs"][0]["statuses"]):
        click.get_current_context().exit(3)


def _name(
    config: Path | None,
    evaluator: str | None,
    model: str | None,
    prompts: dict[str, Path],
    todays_dossiers: bool,
) -> str:
    files = (path.name for path in (config, *prompts.values()) if path)
    parts = [evaluator, model, *files, "today's dossiers" if todays_dossiers else None]
    return " + ".join(filter(None, parts)) or "today's settings"


def _estimate(workspace: Workspace, variant: Variant, scope: Scope, as_json: bool) -> None:
    cases = len(_replay.checked_plan(workspace, scope).targets)
    with workspace_for(workspace, variant) as scratch:
        calls = cases * len(model_phases(scratch))
    if as_json:
        say_json({"dry_run": True, "cases": cases, "model_calls_at_most": calls})
    else:
        asking = f"up to {plural(calls, 'model call')}, retries aside" if calls else "no model call"
        say(f"Would replay {plural(cases, 'post')}, with {asking}.")


@click.command()
@click.option(
    "--experiment-run-id",
    "ids",
    metavar="ID...",
    type=_run_id,
    multiple=True,
    help="The replays to set side by side. [default: the newest]",
)
@click.argument("more_ids", metavar="", type=_run_id, nargs=-1)
@click.option(
    "--format",
    type=click.Choice(["markdown", "json", "paa-json"]),
    default="markdown",
    show_default=True,
    help="paa-json gives the model calls as PAA operating records.",
)
@click.option(
    "--out",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write there, and not to standard output.",
)
@click.option(
    "--pricing-catalog", metavar="FILE", type=_FILE, help="Prices by model, for the estimate."
)
@json_option
@pass_workspace
def report(
    workspace: Workspace,
    ids: Sequence[int],
    more_ids: Sequence[int],
    format: str,
    out: Path | None,
    pricing_catalog: Path | None,
    as_json: bool,
) -> None:
    """Compare replays with their baseline: relevance, distance to your corrections, and cost."""
    catalog = read_catalog(pricing_catalog) if pricing_catalog else {}
    ids = list(dict.fromkeys([*ids, *more_ids])) or [latest_run_id(workspace)]
    found: object
    if format == "paa-json":
        runs = [read_run(workspace, id) for id in ids]
        found = [record for run in runs for record in operating_records(workspace, run, catalog)]
    elif format == "json" or as_json:
        found = summary(workspace, ids, catalog)
    else:
        found = printable(markdown(summary(workspace, ids, catalog)))
    indent = None if as_json else 2
    text = found if isinstance(found, str) else json.dumps(found, indent=indent) + "\n"
    if out:
        out.write_text(text, encoding="utf-8")
        log.info("Wrote %s", out)
    else:
        click.echo(text, nl=False)
