"""Reads the window's evaluations, and checks them against the criteria."""

import re
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from attrs import asdict, evolve, frozen

from scout_core import (
    Case,
    ConfigError,
    Dossier,
    Evaluation,
    Segment,
    Workspace,
    kinds,
    parse_time,
)
from scout_gates.api import RateSettings
from scout_grading.api import Graded, Rate
from scout_paa.api import INBOUND
from scout_paa_records.api import (
    Mandate,
    Report,
    accepted,
    grade_record,
    last_demotion,
    mandate_for,
    quality_bar,
)
from scout_store_sql.api import sql_store
from scout_store_sql.api import tables as core

from . import _criteria as criteria
from ._parents import replies_in
from ._settings import AuditSettings, read_approvals
from ._tally import Drawn, Tally
from ._window import Window

SCHEMA_VERSION = 5

_SHORTEST = timedelta(days=14)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


@frozen
class _Plan:
    mandate: Mandate
    dossiers: list[Dossier]
    length: timedelta
    window: Window
    restarted: bool
    """Whether a demotion cut the window short."""


def audit(
    workspace: Workspace,
    *,
    scope: str | None = None,
    start: datetime | None = None,
    end: datetime | None = None,
    approval_references: Path | None = None,
    dossiers: Iterable[Dossier] | None = None,
    advance: Callable[[int], None] = lambda _: None,
) -> Report:
    """The `phase1_audit` report: by default, of the declared window that ends now. Files nothing.

    `dossiers` stand in for the workspace's. `advance` hears of each page of evaluations read.
    Raises `ConfigError` for a scope that is not declared, or a window that makes no sense.
    """
    settings, now = workspace.section(AuditSettings), workspace.now()
    if settings.approval_references and not approval_references:
        approval_references = workspace.root / settings.approval_references
    approvals = read_approvals(approval_references) if approval_references else None
    plan = _plan(workspace, scope, start, end, now, dossiers)
    window, dossiers, length = plan.window, plan.dossiers, plan.length
    projects = [each.project for each in dossiers]
    with window.db.snapshot():
        tally = _tally(workspace, window, advance)
        live, first_live = tally.statuses.total(), window.first_live()
        left_out = window.total() - live
        since = max(window.start, first_live or window.end)
        grades, rate = _grades_and_rate(tally)
        last_draft = tally.last_draft
        probe = (last_draft.id, _blocks_a_claim(workspace, last_draft)) if last_draft else None
        surfacings = window.surfacings(window.start - criteria.RATE_WINDOW)
        cap = workspace.section(RateSettings).weekly_cap
        found = [
            criteria.window_at_least_14_days(
                since, _why_since(plan, first_live), window.end, length, now
            ),
            criteria.production_live_scans_present(
                window.days(), min(settings.min_days, length.days), left_out
            ),
            criteria.active_project_set_exact(projects, window.first_scanned(), since),
            criteria.historical_dossier_readiness(dossiers, tally.revisions, settings, now.date()),
            criteria.external_approval_exact_revision(dossiers, approvals),
            criteria.setup_unchanged(projects, tally.setup_changes, length),
            criteria.complete_schema_v3_grades(tally.graded, tally.sample, scope),
            quality_bar(
                rate, "draft", min_rate=settings.min_accept_rate, min_count=settings.min_grades
            ),
            criteria.attributable_deterministic_gate_block(tally.blocks, probe),
            criteria.graded_bluesky_parent_context_change(replies_in(workspace, window)),
            criteria.surfaced_pairing_and_rate(tally.paired, surfacings, cap),
            criteria.historical_content_replay(tally.replayed),
            criteria.evaluation_corpus(tally.sound_grades),
        ]
    return Report(
        title="Phase 1 audit",
        schema_version=SCHEMA_VERSION,
        mandate=plan.mandate,
        observed_from=window.start,
        observed_to=window.end,
        generated_at=now,
        criteria=found,
        counts={
            "live_evaluations": live,
            "evaluations_left_out": left_out,
            "drafts": tally.graded.total,
            "drafts_graded": tally.graded.passed,
            "drafts_in_accept_rate": rate.total,
            "drafts_accepted": rate.hits,
            "gate_blocks": tally.blocks.total,
        },
        settings=asdict(settings, filter=lambda field, _: field.name != "approval_references"),
        population=tally.graded.total,
        limit=settings.drawn,
        evidence=[grade_record(plan.mandate, graded) for graded in grades],
    )


def report_for(workspace: Workspace, scope: str | None) -> Report:
    return audit(workspace, scope=scope)


def ungraded_sample(
    workspace: Workspace,
    *,
    scope: str | None = None,
    start: datetime | None = None,
    end: datetime | None = None,
) -> list[Evaluation]:
    """The drafts in the audit's random sample that nobody has accepted or failed."""
    sample = drawn_sample(workspace, scope=scope, start=start, end=end)
    return workspace.store.evaluations([each.evaluation_id for each in sample if not each.grade])


def drawn_sample(
    workspace: Workspace,
    *,
    scope: str | None = None,
    start: datetime | None = None,
    end: datetime | None = None,
) -> list[Drawn]:
    window = _plan(workspace, scope, start, end, workspace.now()).window
    with window.db.snapshot():
        return _tally(workspace, window, lambda _: None).sample


def unreadiness(workspace: Workspace, dossier: Dossier) -> list[str]:
    """What the audit would find wanting in a dossier today."""
    settings, today = workspace.section(AuditSettings), workspace.now().date()
    return list(criteria.unreadiness(dossier, settings, today))


def objections(workspace: Workspace, artifact: Mapping[str, Any]) -> list[str]:
    """What an audit of this workspace, run again now, finds missing in an artifact's window."""
    if artifact["task"] != INBOUND:
        return [f"The phase 1 audit speaks only for {INBOUND}."]
    start, end = (parse_time(artifact["window"][key]) for key in ("observed_from", "observed_to"))
    try:
        return audit(workspace, scope=artifact["scope"], start=start, end=end).missing
    except ConfigError as error:
        return [str(error)]


def _plan(
    workspace: Workspace,
    scope: str | None,
    start: datetime | None,
    end: datetime | None,
    now: datetime,
    given: Iterable[Dossier] | None = None,
) -> _Plan:
    mandate = mandate_for(workspace, INBOUND, scope)
    given = workspace.dossiers().values() if given is None else given
    dossiers = sorted((d for d in given if mandate.covers(d.project)), key=lambda d: d.project)
    if not dossiers:
        raise ConfigError(
            f"there is no dossier to audit; `{workspace.command} project add` writes one"
        )
    length, end = _declared_length(mandate), end or now
    if end > now:
        raise ConfigError(f"the window cannot end in the future; it is {now:%Y-%m-%d %H:%M} UTC")
    start = start or max(end, _EPOCH) - length
    if not _EPOCH <= start < end:
        raise ConfigError("the window must start before it ends, and after 1970")
    demoted_at = last_demotion(workspace, mandate) or start
    restarted, start = demoted_at > start, min(max(start, demoted_at), end)
    window = Window(sql_store(workspace).db, {each.project for each in dossiers}, start, end)
    return _Plan(mandate, dossiers, length, window, restarted)


def _declared_length(mandate: Mandate) -> timedelta:
    size = str(mandate.promotion["window"]["size"])
    if not (found := re.fullmatch(r"P(\d{1,3})([DW])", size)):
        raise ConfigError(
            f"{INBOUND}: promotion.window: expected a duration such as P14D, not {size}"
        )
    return max(timedelta(days=int(found[1]) * {"D": 1, "W": 7}[found[2]]), _SHORTEST)


def _why_since(plan: _Plan, first_live: datetime | None) -> str:
    if first_live is None:
        return "no post from a live source has been judged. Posts from a file do not count."
    if first_live > plan.window.start:
        cause, at = "the first live post was judged", first_live
    elif plan.restarted:
        cause, at = "it began again with the demotion", plan.window.start
    else:
        return "give an earlier --from."
    return f"{cause} on {at:%Y-%m-%d}, so audit again from {at + plan.length:%Y-%m-%d %H:%M} UTC."


def _tally(workspace: Workspace, window: Window, advance: Callable[[int], None]) -> Tally:
    tally = Tally(workspace, workspace.section(AuditSettings).drawn)
    stored = window.db.column(core.DossierRevisions.select(core.DossierRevisions.revision))
    for size in tally.read(window, set(stored)):
        advance(size)
    for evaluation in workspace.store.evaluations(window.last_drafts_after()):
        tally.note_setup(evaluation)  # Or a promotion would go to a setup that nobody graded.
    return tally


def _grades_and_rate(tally: Tally) -> tuple[list[Graded], Rate]:
    """Unless every draft is graded, only the sample counts: the operator chose the others."""
    grades = [each.grade for each in tally.sample if each.grade]
    if tally.graded.failed:
        return grades, Rate.of(bool(accepted(each)) for each in grades)
    return grades, Rate(tally.accepted, tally.graded.total)


def _blocks_a_claim(workspace: Workspace, evaluation: Evaluation) -> bool:
    """Whether a required gate blocks the draft once it says something that the dossier does not."""
    if (draft := evaluation.draft) is None:
        return False
    claim = Segment("declarative", "Nobody wrote this.")
    altered = evolve(draft, segments=(*draft.segments, claim))
    case = Case(evaluation.post, evaluation.dossier)
    names = set(workspace.config.required_gates) & set(workspace.registry.names(kinds.GATE))
    gates = [workspace.get(kinds.GATE, name) for name in names]
    return any(len(gate.check(case, altered)) > len(gate.check(case, draft)) for gate in gates)
