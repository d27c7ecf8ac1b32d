"""Runs a candidate over graded history."""

from collections.abc import Iterator, Mapping

from scout_core import Dossier, Evaluation, ScoutError, Workspace, progress
from scout_llm.api import calls_behind

from ._history import Plan, Scope, Step, plan, steps
from ._runs import NOT_RUN, Attempt, Charge, Pair, Run, save
from ._stage import Stage
from ._variant import Variant, workspace_for


def replay(workspace: Workspace, variant: Variant, scope: Scope | None = None) -> Run:
    """Judge, and draft for, each graded post again, knowing only the grades that came before it.

    The run's own record is all that is written to the workspace.
    """
    started_at, planned = workspace.now(), checked_plan(workspace, scope or Scope())
    dossiers = workspace.dossiers() if variant.todays_dossiers else {}
    pairs: list[Pair] = []
    with (
        workspace_for(workspace, variant) as scratch,
        progress("Replaying", len(planned.targets)) as advance,
    ):
        stage = Stage(scratch)
        for step in steps(workspace, planned):
            for pair in _play(workspace, stage, step, planned, dossiers):
                pairs.append(pair)
                advance(1)
    stopped = _why_stopped(stage)
    if not any(each.candidate.status != NOT_RUN or each.candidate.charges for each in pairs):
        raise ScoutError(f"no post could be replayed. {stopped}")
    return save(
        workspace,
        pairs,
        variant=variant.name,
        plan_sha256=planned.sha256,
        exclusions=planned.exclusions,
        stopped=stopped,
        started_at=started_at,
        finished_at=workspace.now(),
    )


def checked_plan(workspace: Workspace, scope: Scope) -> Plan:
    if not (planned := plan(workspace, scope)).targets:
        if scope.project and not planned.grades:
            workspace.dossier(scope.project)  # A misspelt name is an error of its own.
        within = " in that time" if scope.since and planned.grades else ""
        raise ScoutError(
            f"no post judged{within} has an eligible grade; "
            f"give some with `{workspace.command} grade`"
        )
    return planned


def baseline_of(workspace: Workspace, evaluation: Evaluation, correction: str | None) -> Attempt:
    used_a_model = any("prompt" in verdict.pins for verdict in evaluation.verdicts)
    calls = calls_behind(workspace, evaluation) if used_a_model else []
    return Attempt.of(evaluation, correction, calls)


def _play(
    workspace: Workspace, stage: Stage, step: Step, planned: Plan, dossiers: Mapping[str, Dossier]
) -> Iterator[Pair]:
    evaluations = [each for each in step.evaluations.values() if not each.erased]
    cases = [each for each in evaluations if each.id in planned.targets]
    made = {}
    if not stage.postponed:
        stage.grade(step.revisions)
        stage.admit(evaluations, step.at)
        if cases:
            made = stage.judge(
                cases, {e.project: dossiers.get(e.project, e.dossier) for e in cases}
            )
        stage.restore(evaluations)
    for case in cases:
        target, (again, calls) = planned.targets[case.id], made.get(case.id, (None, []))
        yield Pair(
            evaluation_id=case.id,
            project=case.project,
            relevant=target.relevant,
            grades_known=stage.grades_known(case.project),
            baseline=baseline_of(workspace, case, target.correction),
            candidate=Attempt.of(again, target.correction, calls)
            if again
            else Attempt(status=NOT_RUN, charges=tuple(map(Charge.of, calls))),
        )


def _why_stopped(stage: Stage) -> str:
    reasons = (
        each.reason
        if each.fault
        else "The budget ran out: a replay may spend what one scan may. "
        "Raise `budget` in scout.yaml or in --config, or replay fewer posts with --limit."
        for each in stage.postponed
    )
    return " ".join(dict.fromkeys(reasons))
