"""Turns trials into figures. Every evaluator is scored on the very same posts."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any, TypeGuard

from attrs import asdict, frozen

from scout_core import Evaluation, ScoutError, Status

from ._metrics import Interval, Metrics, Outcome, measure, paired_bootstrap
from ._trial import Trial


@frozen
class Score:
    """An evaluator's figures for one project, or their mean for several."""

    outcomes: Sequence[Outcome]
    metrics: Metrics
    hit_precision: float | None
    """This is precision among posts with a keyword, or None if the evaluator passed none of
    them."""
    failed: int
    postponed: int
    judged: int
    seconds: float
    model_calls: int

    @property
    def posts_per_second(self) -> float:
        return self.judged / self.seconds

    def row(self) -> dict[str, Any]:
        return {
            "posts": len(self.outcomes),
            "relevant": sum(outcome.relevant for outcome in self.outcomes),
            **asdict(self.metrics),
            "keyword_hit_precision": self.hit_precision,
            "posts_per_second": round(self.posts_per_second, 1),
            "failed": self.failed,
            "postponed": self.postponed,
            "model_calls": self.model_calls,
        }


@frozen
class Result:
    evaluator: str
    mean: Score
    projects: Mapping[str, Score]
    against_first: Mapping[str, Interval] | None
    curve: Mapping[int, Metrics]
    """The mean figures, by the number of grades given."""

    def row(self) -> dict[str, Any]:
        intervals = self.against_first
        return {
            "evaluator": self.evaluator,
            **self.mean.row(),
            "against_first": intervals and {name: asdict(each) for name, each in intervals.items()},
            "curve": [{"grades": grades, **asdict(each)} for grades, each in self.curve.items()],
            "projects": [{"project": name, **each.row()} for name, each in self.projects.items()],
        }


def results_of(stages: Mapping[int, Mapping[str, Sequence[Trial]]]) -> list[Result]:
    """Compute results from the trials at each number of grades. The main figures are the last."""
    scores = {grades: _scores(trials) for grades, trials in stages.items()}
    results: list[Result] = []
    for evaluator, projects in scores[max(scores)].items():
        curve = {grades: _mean(list(each[evaluator].values())) for grades, each in scores.items()}
        mean = curve[max(curve)]
        intervals = paired_bootstrap(results[0].mean.outcomes, mean.outcomes) if results else None
        metrics = {grades: score.metrics for grades, score in curve.items()}
        results.append(Result(evaluator, mean, projects, intervals, metrics))
    return results


def _scores(trials: Mapping[str, Sequence[Trial]]) -> dict[str, dict[str, Score]]:
    """Score each evaluator on each project. All must have the same projects in the same order."""
    scores: dict[str, dict[str, Score]] = {evaluator: {} for evaluator in trials}
    for rivals in zip(*trials.values(), strict=True):
        answers = zip(*(trial.evaluations for trial in rivals), strict=True)
        shared = [all(map(is_judged, answer)) for answer in answers]
        if not any(shared):
            raise ScoutError(_nothing_shared(dict(zip(trials, rivals, strict=True))))
        for evaluator, trial in zip(trials, rivals, strict=True):
            scores[evaluator][trial.project] = _score(trial, shared)
    return scores


def first_failure(trial: Trial) -> str:
    failures = (each for each in trial.evaluations if each and not is_judged(each))
    return next((failure.why_no_draft for failure in failures), "")


def is_judged(evaluation: Evaluation | None) -> TypeGuard[Evaluation]:
    return evaluation is not None and evaluation.status is not Status.FAILED


def _nothing_shared(rivals: Mapping[str, Trial]) -> str:
    counts = ", ".join(
        f"{evaluator} judged {sum(map(is_judged, trial.evaluations))} of {len(trial.examples)}"
        for evaluator, trial in rivals.items()
    )
    project = next(iter(rivals.values())).project
    return f"{project}: no post was judged by every evaluator ({counts})"


def _score(trial: Trial, shared: Sequence[bool]) -> Score:
    outcomes, passed_hits = [], []
    for example, evaluation, counts in zip(trial.examples, trial.evaluations, shared, strict=True):
        if counts and evaluation:
            passed = evaluation.relevant
            outcomes.append(Outcome(example.relevant, passed, evaluation.score, trial.project))
            if passed and evaluation.keywords:
                passed_hits.append(example.relevant)
    judged = sum(map(is_judged, trial.evaluations))
    postponed = sum(evaluation is None for evaluation in trial.evaluations)
    return Score(
        outcomes,
        measure(outcomes),
        hit_precision=fmean(passed_hits) if passed_hits else None,
        failed=len(trial.examples) - judged - postponed,
        postponed=postponed,
        judged=judged,
        seconds=trial.seconds,
        model_calls=trial.model_calls,
    )


def _mean(scores: Sequence[Score]) -> Score:
    outcomes = [outcome for score in scores for outcome in score.outcomes]
    precisions = [score.hit_precision for score in scores if score.hit_precision is not None]
    return Score(
        outcomes,
        measure(outcomes),
        hit_precision=fmean(precisions) if precisions else None,
        failed=sum(score.failed for score in scores),
        postponed=sum(score.postponed for score in scores),
        judged=sum(score.judged for score in scores),
        seconds=sum(score.seconds for score in scores),
        model_calls=sum(score.model_calls for score in scores),
    )
