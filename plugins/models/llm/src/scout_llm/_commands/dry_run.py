"""`scout scan --dry-run`."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import batched
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
from attrs import evolve

from scout_core import (
    Candidate,
    Scan,
    Workspace,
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


def estimate_scan(
    workspace: Workspace,
    files: Sequence[str],
    evaluator: str | None,
    prefilter: bool,
    as_json: bool,
    **_: Any,
) -> None:
    _avoid_making_a_database(workspace)
    scan = prepare_scan(workspace, files, evaluator=evaluator, prefilter=prefilter)
    scan.id = 0  # It is never begun.
    candidates, estimate = _would_wait(scan), Estimate(scan)
    with progress("Estimating", len(candidates)) as advance:
        for some in batched(candidates if estimate.phases else (), _BATCH):
            # Without a post key, a judge keeps nothing of a case.
            estimate.add([evolve(each, scan_id=None, post_key=None) for each in scan.cases(some)])
            advance(len(some))
    _report(workspace, len(candidates), estimate.phases, as_json=as_json)


def _avoid_making_a_database(workspace: Workspace) -> None:
    path = workspace.config.store.removeprefix("sqlite:///")
    if path != workspace.config.store and not (workspace.root / Path(path).expanduser()).exists():
        # Windows cannot delete a database that is still open.
        temporary = TemporaryDirectory(ignore_cleanup_errors=True)
        folder = click.get_current_context().find_root().with_resource(temporary)
        workspace.override(store=f"sqlite:///{folder}/scout.db")


def _would_wait(scan: Scan) -> list[Candidate]:
    """The store knows what is new, so it is given the posts in a transaction that is undone."""
    store, additions = scan.workspace.store, [intake.rehearse() for intake in scan.intakes]
    with suppress(_Undo), store.transaction():
        for add in additions:
            add()
        candidates = store.candidates(scan.waiting())
        raise _Undo
    return candidates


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
