"""Runs a comparison, for the command and for `scout_api`."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from itertools import product
from pathlib import Path
from typing import Any

from attrs import frozen

from scout_core import ConfigError, Workspace, log

from ._evaluators import Contender, contender
from ._folders import Labelled, read_folders
from ._results import Result, first_failure, is_judged, results_of
from ._teaching import learning_curve, milestones
from ._trial import Trial, TrialRunner

type Evaluators = Iterable[str | os.PathLike[str]] | Mapping[str, Mapping[str, Any]]


@frozen
class Comparison:
    results: Sequence[Result]
    trials: Mapping[str, Sequence[Trial]]
    """Each evaluator's, after the last grades."""
    skipped: int

    def summary(self) -> dict[str, Any]:
        return {"evaluators": [result.row() for result in self.results], "skipped": self.skipped}

    def posts(self) -> Iterator[dict[str, Any]]:
        """A row for each evaluator and post. One that was not judged has no score."""
        for evaluator, trials in self.trials.items():
            for trial in trials:
                for example, evaluation in zip(trial.examples, trial.evaluations, strict=True):
                    judged = evaluation if is_judged(evaluation) else None
                    yield {
                        "evaluator": evaluator,
                        "project": trial.project,
                        "platform": example.post.platform,
                        "post_id": example.post.id,
                        "relevant": example.relevant,
                        "predicted": bool(judged.relevant) if judged else None,
                        "score": float(judged.score) if judged else None,
                    }


class Comparer:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def __call__(
        self, folders: Sequence[Path], evaluators: Evaluators, split: str | None, grades: int
    ) -> Comparison:
        if grades < 0 or not folders:
            raise ConfigError("grades: expected 0 or more" if folders else "name a labelled folder")
        if isinstance(evaluators, Mapping) and evaluators:
            contenders = [contender(*each) for each in evaluators.items()]
        else:
            words = [os.fspath(each) for each in evaluators]
            words = words or ["keywords", self._workspace.config.relevance]
            contenders = [contender(word) for word in dict.fromkeys(words)]
        projects = read_folders(self._workspace, folders)
        stages = self._trials(contenders, projects, split, grades)
        results = results_of(dict(zip(milestones(grades), stages, strict=True)))
        return Comparison(results, stages[-1], sum(project.skipped for project in projects))

    def _trials(
        self,
        contenders: Sequence[Contender],
        projects: Sequence[Labelled],
        split: str | None,
        grades: int,
    ) -> list[dict[str, list[Trial]]]:
        """Run each evaluator at each milestone. Labels and keys are checked before any is run."""
        tasks = [(p.dossier, p.split(split), p.training(split, grades)) for p in projects]
        for dossier, examples, _ in tasks:
            if not any(example.relevant for example in examples):
                log.warning(
                    "%s: no post is labelled relevant, so its figures are 0", dossier.project
                )
        stages: list[dict[str, list[Trial]]] = [defaultdict(list) for _ in milestones(grades)]
        with ExitStack() as stack:
            opened = [(c, stack.enter_context(c.scratch(self._workspace))) for c in contenders]
            for (dossier, examples, training), (each, scratch) in product(tasks, opened):
                with each.naming_errors(self._workspace, scratch):
                    runner = TrialRunner(scratch, dossier)
                    trials = list(learning_curve(runner, examples, training, grades))
                for stage, trial in zip(stages, trials, strict=True):
                    stage[each.name].append(trial)
                if failure := first_failure(trials[-1]):
                    log.warning("%s: %s failed on a post. %s", dossier.project, each.name, failure)
        return stages
