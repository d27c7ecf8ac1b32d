"""Graded history, cut into steps between which the grades or the dossiers changed."""

from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from itertools import batched

from attrs import define, field, frozen

from scout_core import Evaluation, Workspace, canonical_json, sha256
from scout_grading.api import Graded, Revision, all_grades, eligible
from scout_grading.internal import revisions_of
from scout_store_sql.api import scan_start_times, sql_store

_STEP = 512


@frozen(kw_only=True)
class Scope:
    """Selects the posts to judge again. The candidate still learns from earlier grades."""

    project: str | None = None
    since: datetime | None = None
    limit: int | None = None
    """Only this many of the newest posts are judged."""


@frozen
class Target:
    """What a case is scored against."""

    relevant: bool
    correction: str | None
    revision_ids: tuple[int | None, ...]


@frozen
class Plan:
    """Holds the history to replay. A grade that is unusable today is left out, even if it once
    was."""

    grades: Sequence[Graded]
    """These are in the order in which Scout judged their posts."""
    revisions: Sequence[Revision]
    began: Mapping[int, datetime]
    """This maps each scan's id to the time when it began."""
    targets: Mapping[int, Target]
    """The keys are evaluation ids."""
    exclusions: Mapping[str, int]

    @property
    def sha256(self) -> str:
        return sha256(canonical_json([[id, t.revision_ids] for id, t in self.targets.items()]))


@define
class Step:
    """Evaluations that were made on one day, with the same grades, dossiers and pins."""

    at: datetime
    revisions: Sequence[Revision]
    """These were recorded since the previous step."""
    evaluations: dict[int, Evaluation] = field(factory=dict)
    """The keys are candidate ids."""
    dossiers: dict[str, str] = field(factory=dict)
    pins: dict[str, Mapping[str, str]] = field(factory=dict)
    """What the judge pinned for each project, such as the profile of its keyword hits."""

    def admits(self, evaluation: Evaluation, at: datetime) -> bool:
        revision, pins = evaluation.dossier.revision, evaluation.verdicts[0].pins
        return (
            len(self.evaluations) < _STEP
            and at.date() == self.at.date()
            and evaluation.candidate_id not in self.evaluations
            and self.dossiers.get(evaluation.project, revision) == revision
            and (not pins or self.pins.get(evaluation.project, pins) == pins)
        )


def plan(workspace: Workspace, scope: Scope) -> Plan:
    store = sql_store(workspace)
    with store.db.snapshot():
        everything = all_grades(workspace, scope.project)
        grades = [each for each in everything if not each.exclusion]
        grades.sort(key=lambda each: (each.about.scan_id, each.about.evaluation_id))
        revisions = revisions_of(workspace, [each.id for each in grades])
        began = scan_start_times(store, {each.about.scan_id for each in grades})
    exclusions = Counter(each.exclusion for each in everything if each.exclusion)
    latest_grades = {each.about.candidate_id: each for each in eligible(everything)}
    targets, seen = {}, set()
    for graded in grades:
        about = graded.about
        if about.candidate_id in seen:  # By then Scout may have had the post's own grade.
            exclusions["later_evaluation"] += 1
        elif not (last := latest_grades.get(about.candidate_id)):
            exclusions["superseded"] += 1
        elif not scope.since or about.evaluated_at >= scope.since:
            revision_ids = graded.revision_id, last.revision_id
            targets[about.evaluation_id] = Target(last.relevant, graded.correction, revision_ids)
        seen.add(about.candidate_id)
    newest = dict(list(targets.items())[-scope.limit :]) if scope.limit else targets
    return Plan(grades, revisions, began, newest, dict(sorted(exclusions.items())))


def steps(workspace: Workspace, plan: Plan) -> Iterator[Step]:
    future, step = deque(plan.revisions), None
    for page in batched(plan.grades, _STEP):
        for evaluation in workspace.store.evaluations([each.about.evaluation_id for each in page]):
            at, past = plan.began[evaluation.scan_id], []
            while future and _came_before(future[0], evaluation.scan_id, at):
                past.append(future.popleft())
            if step is None or past or not step.admits(evaluation, at):
                if step:
                    yield step
                step = Step(at, past)
            step.evaluations[evaluation.candidate_id] = evaluation
            step.dossiers[evaluation.project] = evaluation.dossier.revision
            if pins := evaluation.verdicts[0].pins:
                step.pins[evaluation.project] = pins
    if step:
        yield step


def _came_before(revision: Revision, scan_id: int, began: datetime) -> bool:
    """Whether a grade predates a scan. A grade of the scan's own posts never does, whatever the
    clock said."""
    subject = revision.graded.subject
    return revision.recorded_at <= began and (subject is None or subject.scan_id < scan_id)
