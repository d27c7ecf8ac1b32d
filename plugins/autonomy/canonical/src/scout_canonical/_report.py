"""`canonical_promotion_report`: whether admissible candidates have so far been true."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from attrs import asdict

from scout_core import ConfigError, Workspace, plural
from scout_grading.api import Rate
from scout_paa.api import all_declarations
from scout_paa_records.api import (
    Criterion,
    Mandate,
    Report,
    evidence_record,
    last_demotion,
    mandate_for,
    quality_bar,
)

from . import ADMISSIBILITY, TASK, TRUTH
from ._candidates import Candidate, read_candidates
from ._settings import CanonicalSettings

_FEWEST = 50


def report(workspace: Workspace, *, scope: str | None = None) -> Report:
    """Report on the declared number of latest verdicts, and file nothing.

    Raises `ConfigError` for a scope that is not declared.
    """
    settings, now = workspace.section(CanonicalSettings), workspace.now()
    mandate = mandate_for(workspace, TASK, scope)
    if (window := mandate.promotion["window"])["kind"] != "cases":
        raise ConfigError(f"{TASK}: promotion.window: expected {{kind: cases, size: {_FEWEST}}}")
    size, demoted_at = max(window["size"], _FEWEST), last_demotion(workspace, mandate)
    # A person who approves their own answer says nothing of the candidates that Scout finds.
    found = [each for each in read_candidates(workspace) if each.origin != "answer"]
    every = [each for each in found if mandate.covers(each.project)]
    judged = [c for c in every if c.truth and (demoted_at is None or c.truth.at > demoted_at)]
    cases = sorted(judged, key=lambda each: each.truth.id)[-size:]
    origins = Counter(each.origin for each in cases)
    return Report(
        title="Canonical promotion report",
        schema_version=1,
        mandate=mandate,
        observed_from=min([now, *(each.truth.at for each in cases)]),
        observed_to=now,
        generated_at=now,
        criteria=[
            _enabled(mandate),
            _enough_cases(len(cases), size, demoted_at),
            _none_passed_over(every, cases),
            _bar([each.truth.passed for each in cases], size, settings.min_accept_rate),
        ],
        counts={
            "cases": len(cases),
            "cases_approved": sum(each.truth.passed for each in cases),
            **{f"cases_from_{origin}": count for origin, count in sorted(origins.items())},
            "candidates_waiting": sum(each.is_open for each in every),
            "candidates_inadmissible": sum(each.status == "inadmissible" for each in every),
        },
        settings=asdict(settings),
        population=len(judged),
        limit=size,
        evidence=[_record(mandate, each.truth) for each in cases],
    )


def report_for(workspace: Workspace, scope: str | None) -> Report:
    return report(workspace, scope=scope)


def _enabled(mandate: Mandate) -> Criterion:
    name, title = "task_enabled", "The task is enabled"
    if mandate.declaration.deployment != "disabled":
        return Criterion(name, title, "passed")
    return Criterion(name, title, "failed", findings=[f"Run `scout paa activate {TASK}`."])


def _enough_cases(count: int, size: int, demoted_at: datetime | None) -> Criterion:
    name, title = "declared_cases_judged", "A person has judged enough candidates"
    if count == size:
        return Criterion(name, title, "passed", count, size)
    since = f" since the demotion on {demoted_at:%Y-%m-%d}" if demoted_at else ""
    finding = f"There is a verdict on {plural(count, 'candidate')}{since}, and {size} are needed."
    return Criterion(name, title, "failed", count, size, [finding])


def _bar(outcomes: list[bool], size: int, min_rate: float) -> Criterion:
    def clears(more: int) -> bool:
        rate = Rate.of((outcomes + [True] * more)[-size:])
        return rate.total == size and rate.interval[0] >= min_rate

    more = bisect_left(range(size), True, key=clears)
    return quality_bar(Rate.of(outcomes), "candidate", min_rate=min_rate, min_count=size, more=more)


def _none_passed_over(every: Sequence[Candidate], cases: Sequence[Candidate]) -> Criterion:
    """Without this, approving the true ones and leaving the rest to wait would pass."""
    name, title = "no_candidate_passed_over", "No earlier candidate was left waiting"
    newest = max((each.id for each in cases), default=0)
    if not (left := [each.id for each in every if each.is_open and each.id < newest]):
        return Criterion(name, title, "passed")
    finding = (
        f"Give a verdict on {plural(len(left), 'earlier candidate')}, starting with {left[0]}: "
        "`scout canonical review`."
    )
    refs = [f"canonical_candidates:{id}" for id in left[:20]]
    return Criterion(name, title, "failed", len(cases), len(cases) + len(left), [finding], refs)


def evidence_records(workspace: Workspace, since: datetime | None) -> Iterator[dict[str, Any]]:
    """Yield every verdict given while the task was enabled, under its version of the task."""
    declared = {each.version: each for each in all_declarations(workspace) if each.task == TASK}
    for candidate in read_candidates(workspace):
        for verdict in candidate.verdicts:
            declaration = declared[verdict.declaration_version]
            mandate = Mandate.over(declaration, candidate.project)
            in_force = declaration.deployment != "disabled"
            if mandate and in_force and (since is None or verdict.at >= since):
                yield _record(mandate, verdict)


def _record(mandate: Mandate, verdict: Any) -> dict[str, Any]:
    case, is_truth = f"canonical_candidates:{verdict.candidate_id}", verdict.evaluator == TRUTH.name
    refused, passed = ("reject", "approve") if is_truth else ("block", "pass")
    return evidence_record(
        mandate,
        (TRUTH if is_truth else ADMISSIBILITY).identity,
        passed if verdict.passed else refused,
        case=case,
        input_ref=case,
        output_ref=None,
        source=f"canonical_verdicts:{verdict.id}",
        at=verdict.at,
        reason_codes=verdict.reason_codes,
        dossier_revision=verdict.dossier_revision,
    )
