"""Replays history in a scratch workspace, whose store never holds anything from later on."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from itertools import groupby

import yaml

from scout_core import (
    Arrival,
    Assessment,
    Candidate,
    Case,
    Dossier,
    Evaluation,
    Hits,
    Postponed,
    Scan,
    Workspace,
    unstructure,
)
from scout_grading.api import Revision, Submission, state_manager
from scout_llm.api import Call, calls, usage
from scout_llm.internal import Budget, Limits

PURPOSE = "replay"


class Simulation:
    """Its methods take and return the real workspace's ids, and map them to the scratch one's."""

    def __init__(self, scratch: Workspace) -> None:
        self._scratch = scratch
        self._now = scratch.now()
        scratch.now = lambda: self._now
        self._budget = scratch.section(Budget)
        self._candidate_ids: dict[int, int] = {}
        self._evaluation_ids: dict[int, int] = {}
        self._grades: dict[str, dict[int, int]] = defaultdict(dict)
        """For each project, this maps the real id of each grade in force to its scratch id."""
        self._dossiers: dict[str, Dossier] = {}
        self.postponed: list[Postponed] = []

    def grades_known(self, project: str) -> int:
        return len(self._grades[project])

    def grade(self, revisions: Iterable[Revision]) -> None:
        """Give these grades again, each at its own time."""
        writer = state_manager(self._scratch)
        known = (r for r in revisions if r.graded.row["evaluation_id"] in self._evaluation_ids)
        with self._scratch.store.transaction():
            for at, some in groupby(known, lambda each: each.graded.row["graded_at"]):
                latest = {each.graded.id: each.graded for each in some}.values()
                sound = [each for each in latest if not each.exclusion]
                submissions = [
                    Submission(self._evaluation_ids[each.about.evaluation_id], each.grade)
                    for each in sound
                ]
                if submissions:
                    self._now = datetime.fromisoformat(at)
                real = dict(zip((s.evaluation_id for s in submissions), sound, strict=True))
                for saved in writer.save_all(submissions, source="migration"):
                    original = real[saved.about.evaluation_id]
                    self._grades[original.about.project][original.id] = saved.id
                for each in (each for each in latest if each.exclusion):
                    if id := self._grades[each.about.project].pop(each.id, None):
                        writer.flag([id])

    def admit(self, evaluations: Sequence[Evaluation], at: datetime) -> None:
        """Store the posts, and set the clock to when they were judged."""
        self._now, store = at, self._scratch.store
        arrivals = [Arrival(e.post, [e.project], PURPOSE, backfill=True) for e in evaluations]
        store.add_posts(arrivals, at)
        real = {(e.post.platform, e.post.id, e.project): e.candidate_id for e in evaluations}
        waiting = store.waiting({e.project for e in evaluations}, self._scratch.config.max_attempts)
        for each in store.candidates(waiting):
            if id := real.get((each.post.platform, each.post.id, each.project)):
                self._candidate_ids[id] = each.id

    def judge(
        self, evaluations: Sequence[Evaluation], dossiers: Mapping[str, Dossier]
    ) -> dict[int, tuple[Evaluation | None, list[Call]]]:
        """Judge the posts with the candidate, and return each one's evaluation and model calls.

        The evaluation is None if the post was postponed.
        """
        scratch = self._scratch
        self._put_in_force(dossiers)
        scratch.override(budget=self._budget_left())
        # The scan is never finished, since that is what writes digests and sends alerts.
        scan = Scan(scratch, purpose=PURPOSE)
        scan.begin()
        scan.assess([self._candidate_ids[each.candidate_id] for each in evaluations])
        self.postponed += scan.postponed
        candidates = self._candidates(evaluations)
        ids = [each.evaluation_id for each in candidates if each.evaluation_id]
        made = {each.candidate_id: each for each in scratch.store.evaluations(ids)}
        charged = defaultdict(list)
        for call in calls(scratch, scan_id=scan.id):
            charged[call.post_key, call.project].append(call)
        return {
            real.id: (made.get(here.id), charged[here.post_key, here.project])
            for real, here in zip(evaluations, candidates, strict=True)
        }

    def restore(self, evaluations: Sequence[Evaluation]) -> None:
        """Record Scout's original evaluations of the posts, since the grades refer to those."""
        store = self._scratch.store
        outcomes = [
            (candidate, _assessment(each))
            for each, candidate in zip(evaluations, self._candidates(evaluations), strict=True)
        ]
        dossiers = {each.project: each.dossier for each in evaluations}
        scan_id = store.begin_scan(list(dossiers.values()), PURPOSE, self._now)
        ids = store.record(scan_id, outcomes, self._now)
        self._evaluation_ids.update(zip((each.id for each in evaluations), ids, strict=True))

    def _candidates(self, evaluations: Sequence[Evaluation]) -> list[Candidate]:
        ids = [self._candidate_ids[each.candidate_id] for each in evaluations]
        return self._scratch.store.candidates(ids)

    def _put_in_force(self, dossiers: Mapping[str, Dossier]) -> None:
        for project, dossier in dossiers.items():
            if self._dossiers.get(project) != dossier:
                self._dossiers[project] = dossier
                name = f"{list(self._dossiers).index(project)}.yaml"
                content = yaml.safe_dump(unstructure(dossier), encoding="utf-8")
                (self._scratch.root / "dossiers" / name).write_bytes(content)

    def _budget_left(self) -> Budget:
        """Return what is left of one scan's budget, which is all that a whole replay may spend."""
        [used] = usage(self._scratch)
        tokens = used.input_tokens + used.output_tokens
        spent = {"calls": used.calls, "tokens": tokens, "usd": used.known_usd}
        left = {}
        for key, amount in spent.items():
            limits = (getattr(each, key) for each in (self._budget.scan, self._budget.day))
            if given := [limit for limit in limits if limit is not None]:
                left[key] = max(0, min(given) - amount)
        return Budget(scan=Limits(**left))


def _assessment(evaluation: Evaluation) -> Assessment:
    case = Case(
        evaluation.post, evaluation.dossier, Hits(evaluation.keywords), labels=evaluation.labels
    )
    score = evaluation.verdicts[0].score or 0.0
    return Assessment(case, evaluation.status, score, evaluation.draft, evaluation.verdicts)
