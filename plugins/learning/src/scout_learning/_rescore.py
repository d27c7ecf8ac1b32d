"""`scout rescore`."""

from datetime import datetime, timedelta
from typing import Any

import click

from scout_core import (
    Moment,
    Scan,
    Workspace,
    json_option,
    log,
    pass_workspace,
    plural,
    say,
    say_json,
)
from scout_store_sql.api import sql_store
from scout_store_sql.api import tables as core

PURPOSE = "rescore"
_RECENT = timedelta(days=30)


@click.command()
@click.option(
    "--since",
    type=Moment(),
    help="Posts stored since this date, or within this age, such as 90d. [default: 30d]",
)
@click.option("--project", metavar="SLUG", help="Only this project.")
@click.option("--evaluator", metavar="NAME", help="The judge of relevance, for this run.")
@json_option
@pass_workspace
def rescore(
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
    if project:
        workspace.dossier(project)
    scan = Scan(workspace, purpose=PURPOSE)
    _rescore_posts(scan, since, project)
    notes, counts = scan.finish(), scan.counts
    for postponed in scan.postponed:
        (log.error if postponed.fault else log.warning)("%s", postponed.reason)
    if counts["failed"]:
        log.warning("%s failed. Earlier results stand.", plural(counts["failed"], "evaluation"))
    figures = {name: counts.get(name, 0) for name in _FIGURES} | {
        "changed": counts.get("judged", 0)
    }
    if as_json:
        say_json(figures)
    else:
        for line in [_summary(figures), *notes]:
            say(line)
    is_fault = any(postponed.fault for postponed in scan.postponed)
    click.get_current_context().exit(1 if is_fault else 3 if counts["failed"] else 0)


_FIGURES = ("rescored", "now_relevant", "no_longer_relevant", "failed", "postponed", "model_calls")


def _rescore_posts(scan: Scan, since: datetime | None, project: str | None) -> None:
    """Begin a scan, and have it judge the posts stored since then: by default, in 30 days."""
    workspace, candidates, posts = scan.workspace, core.Candidates, core.Posts
    db = sql_store(workspace).db
    query: Any = (
        candidates.select(candidates.id, candidates.relevant)
        .join(posts, on=posts.id == candidates.post_key)
        .where(
            ~posts.erased,
            posts.stored_at >= (since or workspace.now() - _RECENT),
            candidates.project.in_([project] if project else list(scan.dossiers)),
        )
        .order_by(candidates.post_key, candidates.id)
    )
    scan.begin()
    before = dict(db.rows(query))
    scan.assess(list(before), again=True)
    turned = [now for id, now in db.rows(query) if before.get(id, now) != now]
    workspace.count(
        rescored=len(before) - scan.counts.get("postponed", 0),
        now_relevant=sum(turned),
        no_longer_relevant=len(turned) - sum(turned),
    )


def _summary(figures: dict[str, int]) -> str:
    if not figures["rescored"] + figures["postponed"]:
        return "No post was stored in that time. To reach further back, use --since."
    left = f" {figures['postponed']:,} were left as they were." if figures["postponed"] else ""
    return (
        f"Rescored {plural(figures['rescored'], 'evaluation')}: {figures['now_relevant']:,} now "
        f"relevant, {figures['no_longer_relevant']:,} no longer.{left}"
    )
