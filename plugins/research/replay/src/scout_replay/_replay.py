"""Runs a candidate over graded history."""

from collections.abc import Iterator, Mapping

from scout_core import Dossier, Evaluation, ScoutError, Workspace, progress
from scout_embedding.internal import lend_profiles
from scout_llm.api import calls_behind

from ._history import Plan, Scope, Step, plan, steps
from ._runs import NOT_RUN, Attempt, Charge, Pair, Run, save
from ._simulation import Simulation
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
        simulation = Simulation(scratch)
        for step in steps(workspace, planned):
            lend_profiles(workspace, scratch, step.pins)
            for pair in _replay_step(workspace, simulation, step, planned, dossiers):
                pairs.append(pair)
                advance(1)
    stopped = _why_stopped(simulation)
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
            # This refuses a misspelt project, which would otherwise just have no grades.
            workspace.dossier(scope.project)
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


def _replay_step(
    workspace: Workspace,
    simulation: Simulation,
    step: Step,
    planned: Plan,
    dossiers: Mapping[str, Dossier],
) -> Iterator[Pair]:
    evaluations = [each for each in step.evaluations.values() if not each.erased]
    cases = [each for each in evaluations if each.id in planned.targets]
    made = {}
    if not simulation.postponed:
        simulation.grade(step.revisions)
        simulation.admit(evaluations, step.at)
        if cases:
            made = simulation.judge(
                cases, {e.project: dossiers.get(e.project, e.dossier) for e in cases}
            )
        simulation.restore(evaluations)
    for case in cases:
        target, (again, calls) = planned.targets[case.id], made.get(case.id, (None, []))
        yield Pair(
            evaluation_id=case.id,
            project=case.project,
            relevant=target.relevant,
            grades_known=simulation.grades_known(case.project),
            baseline=baseline_of(workspace, case, target.correction),
            candidate=Attempt.of(again, target.correction, calls)
            if again
            else Attempt(status=NOT_RUN, charges=tuple(map(Charge.of, calls))),
        )


def _why_stopped(simulation: Simulation) -> str:
    reasons = (
        each.reason
        if each.fault
        else "The budget ran out: a replay may spend what one scan may. "
        "Raise `budget` in scout.yaml or in --config, or replay fewer posts with --limit."
        for each in simulation.postponed
    )
    return " ".join(dict.fromkeys(reasons))
