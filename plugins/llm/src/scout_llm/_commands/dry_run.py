"""`scout scan --dry-run`."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import timedelta
from itertools import batched
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from scout_core import (
    Arrival,
    Candidate,
    Case,
    Fetch,
    Hits,
    Matcher,
    Scan,
    SourceSettings,
    Workspace,
    kinds,
    log,
    plural,
    prepare_scan,
    progress,
    say,
    say_json,
)
from scout_store_sql.api import sql_store

from .._budget import Spend, day_of, exceeded, spent
from .._calls import dollars
from .._estimate import Estimate, PhaseEstimate
from .._settings import Budget
from .usage import show_table

_BATCH = 512


class _Undo(Exception):
    pass


def rehearse(
    workspace: Workspace,
    files: Sequence[str],
    evaluator: str | None,
    prefilter: bool,
    as_json: bool,
    **_: Any,
) -> None:
    _avoid_making_a_database(workspace)
    scan = prepare_scan(workspace, files, evaluator=evaluator, prefilter=prefilter)
    matcher = workspace.build(kinds.MATCHER, workspace.config.matcher, [*scan.dossiers.values()])
    arrivals = [each for intake in scan.intakes for each in _peek(scan, intake.settings, matcher)]
    candidates, estimate = _would_wait(scan, arrivals), Estimate(workspace)
    with progress("Estimating", len(candidates)) as advance:
        for some in batched(candidates if estimate.phases else (), _BATCH):
            cases = (_case(scan, each, matcher) for each in some)
            estimate.add([case for case in cases if not _is_screened(case)])
            advance(len(some))
    _report(workspace, len(candidates), estimate.phases, as_json=as_json)


def _avoid_making_a_database(workspace: Workspace) -> None:
    path = workspace.config.store.removeprefix("sqlite:///")
    if path != workspace.config.store and not (workspace.root / Path(path).expanduser()).exists():
        folder = click.get_current_context().find_root().with_resource(TemporaryDirectory())
        workspace.override(store=f"sqlite:///{folder}/scout.db")


def _peek(scan: Scan, settings: SourceSettings, matcher: Matcher) -> Iterator[Arrival]:
    """What a source has after its cursor, which stays where it is."""
    workspace, projects = scan.workspace, settings.projects or tuple(scan.dossiers)
    request = Fetch(
        dossiers=[scan.dossiers[project] for project in projects],
        since=workspace.now() - timedelta(days=settings.look_back_days),
        cursor=workspace.store.source_state(settings.name).cursor,
        may_match=matcher.may_match if settings.prefilter else None,
    )
    for batch in workspace.build(kinds.SOURCE, settings.plugin, settings).fetch(request):
        for message in batch.skipped:
            log.warning("would skip %s", message)
        for post in batch.posts:
            hits = matcher.match(post) if settings.prefilter else None
            wanted = [p for p in projects if hits is None or hits.get(p, Hits()).matched]
            if wanted:
                yield Arrival(post, wanted, settings.plugin)


def _would_wait(scan: Scan, arrivals: Sequence[Arrival]) -> list[Candidate]:
    """The store knows what is new, so it is given the posts in a transaction that is undone."""
    store = scan.workspace.store
    with suppress(_Undo), store.transaction():
        store.add_posts(arrivals, scan.workspace.now())
        candidates = store.candidates(scan.waiting())
        raise _Undo
    return candidates


def _case(scan: Scan, candidate: Candidate, matcher: Matcher) -> Case:
    """With no key, so that a judge keeps nothing of it."""
    hits = matcher.match(candidate.post).get(candidate.project, Hits())
    return Case(candidate.post, scan.dossiers[candidate.project], hits)


def _is_screened(case: Case) -> bool:
    dossier = case.dossier
    return bool(case.hits.excluded) or dossier.mutes(case.post) or dossier.is_from_team(case.post)


def _summed(phases: Sequence[PhaseEstimate]) -> dict[str, Any]:
    likely = sum((each.likely for each in phases), Spend())
    input_tokens = sum(each.input_tokens for each in phases)
    priced = all(each.model.price or not each.likely.calls for each in phases)
    return {
        "calls": likely.calls,
        "reused": sum(each.reused for each in phases),
        "input_tokens": input_tokens,
        "output_tokens": likely.tokens - input_tokens,
        "usd": likely.usd if priced else None,
        "usd_at_most": sum(each.at_most.usd for each in phases) if priced else None,
    }


def _report(
    workspace: Workspace, waiting: int, phases: dict[str, PhaseEstimate], *, as_json: bool
) -> None:
    total = _summed(list(phases.values()))
    rows = {name: {"model": each.model.name, **_summed([each])} for name, each in phases.items()}
    budget, likely = workspace.section(Budget), sum((p.likely for p in phases.values()), Spend())
    today = spent(sql_store(workspace).db, day_of(workspace.now()))
    over = {"scan": exceeded(budget.scan, likely), "day": exceeded(budget.day, today + likely)}
    limits = [f"budget.{period}.{limit}" for period, limit in over.items() if limit]
    if as_json:
        say_json({"waiting": waiting, **total, "phases": rows, "over_budget": limits})
        return
    say(f"A scan would make {plural(waiting, 'evaluation')}. Nothing was stored.")
    if not phases:
        say("It would call no model, and so cost nothing.")
        return
    labelled = {f"{name} ({row.pop('model')})": row for name, row in rows.items()}
    show_table(
        ["estimate", "calls", "answers reused", "tokens in", "tokens out", "cost", "at most"],
        [
            [label, *(dollars(v) if key.startswith("usd") else v for key, v in row.items())]
            for label, row in (labelled | {"total": total}).items()
        ],
    )
    if total["usd"] is None:
        say("Set model.price in scout.yaml to see the cost.")
    for limit in limits:
        say(f"The budget ({limit}) would run out, and the least promising posts would wait.")
