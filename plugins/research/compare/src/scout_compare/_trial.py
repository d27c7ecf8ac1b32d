"""Puts labelled posts through the real pipeline, as far as the judge."""

import time
from collections.abc import Sequence

import yaml
from attrs import evolve, frozen

from scout_core import (
    Arrival,
    Dossier,
    Evaluation,
    Query,
    Scan,
    Workspace,
    log,
    unstructure,
)

from ._folders import Example

_PURPOSE = "compare"


@frozen
class Trial:
    """What one evaluator made of one project's examples."""

    project: str
    examples: Sequence[Example]
    evaluations: Sequence[Evaluation | None]
    """There is one for each example, or None where judging was postponed."""
    seconds: float
    model_calls: int


class TrialRunner:
    """Judges one project in a scratch workspace, which sees a label only if it is given as a
    grade."""

    def __init__(self, scratch: Workspace, dossier: Dossier) -> None:
        self.workspace, self._project = scratch, dossier.project
        self._calls_before = scratch.counts()["model_calls"]
        content = yaml.safe_dump(unstructure(dossier), encoding="utf-8")
        (scratch.root / "dossiers" / "project.yaml").write_bytes(content)

    def judge(self, examples: Sequence[Example]) -> Trial:
        """Judge posts that the workspace has not seen."""
        scratch, scan = self.workspace, self._begin()
        posts = [evolve(each.post, id=self._id(each)) for each in examples]
        arrivals = [Arrival(post, [self._project], _PURPOSE, backfill=True) for post in posts]
        with scratch.store.transaction():
            scratch.store.add_posts(arrivals, scratch.now())
        started = time.perf_counter()
        scan.assess()
        return self._trial(scan, examples, time.perf_counter() - started)

    def judge_again(self, trial: Trial) -> Trial:
        """Judge the posts again, as `scout rescore` would. The timing of the first run is kept."""
        scan = self._begin()
        scan.assess([each.candidate_id for each in trial.evaluations if each], again=True)
        again = self._trial(scan, trial.examples, trial.seconds)
        if scan.postponed or scan.counts["failed"]:
            log.warning("%s: some posts keep the score that fewer grades gave them", self._project)
        return again

    def _begin(self) -> Scan:
        # The scan is never finished, since that is what writes digests and sends alerts.
        scan = Scan(self.workspace, purpose=_PURPOSE, drafting=False)
        scan.begin()
        return scan

    def _id(self, example: Example) -> str:
        """Make a post's id unique, since two folders may use one id for different posts."""
        return f"{self._project}/{example.post.id}"

    def _trial(self, scan: Scan, examples: Sequence[Example], seconds: float) -> Trial:
        for postponed in scan.postponed:
            log.warning("%s: %s", self._project, postponed.reason)
        latest = self.workspace.store.latest(Query(project=self._project, relevant_only=False))
        found = {(each.post.platform, each.post.id): each for each in latest}
        evaluations = [found.get((each.post.platform, self._id(each))) for each in examples]
        calls = self.workspace.counts()["model_calls"] - self._calls_before
        return Trial(self._project, examples, evaluations, seconds, calls)
