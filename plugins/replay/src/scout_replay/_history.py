"""Graded history, cut into steps between which the grades or the dossiers changed."""

from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from itertools import batched

from attrs import define, field, frozen

from scout_core import Evaluation, Workspace, canonical_json, sha256
from scout_grading.api import Graded, Revision, all_grades, eligible
from scout_grading.internal import revisions_of
from scout_store_sql.api import sql_store, tables

_STEP = 512


@frozen(kw_only=True)
class Scope:
    """Which posts are judged again. Earlier grades are known to the candidate all the same."""

    project: str | None = None
    since: datetime | None = None
    limit: int | None = None
    """The newest so many."""


@frozen
class Target:
    """What a case is scored against."""

    relevant: bool
    correction: str | None
    revision_ids: tuple[int | None, ...]


@frozen
class Plan:
    """No grade is in it that may not be used today, whatever it was at the time."""

    grades: Sequence[Graded]
    """In the order in which Scout judged their posts."""
    revisions: Sequence[Revision]
    began: Mapping[int, datetime]
    """When each scan began."""
    targets: Mapping[int, Target]
    """By evaluation id."""
    exclusions: Mapping[str, int]

    @property
    def sha256(self) -> str:
        return sha256(canonical_json([[id, t.revision_ids] for id, t in self.targets.items()]))


@define
class Step:
    """Evaluations that were made on one day, with the same grades and dossiers."""

    at: datetime
    revisions: Sequence[Revision]
    """Those recorded since the step before."""
    evaluations: dict[int, Evaluation] = field(factory=dict)
    """By candidate id."""
    dossiers: dict[str, str] = field(factory=dict)

    def admits(self, evaluation: Evaluation, at: datetime) -> bool:
        revision = evaluation.dossier.revision
        return (
            len(self.evaluations) < _STEP
            and at.date() == self.at.date()
            and evaluation.candidate_id not in self.evaluations
            and self.dossiers.get(evaluation.project, revision) == revision
        )


def plan(workspace: Workspace, scope: Scope) -> Plan:
    db = sql_store(workspace).db
    with db.snapshot():
        everything = all_grades(workspace, scope.project)
        grades = [each for each in everything if not each.exclusion]
        grades.sort(key=lambda each: (each.about.scan_id, each.about.evaluation_id))
        revisions = revisions_of(workspace, [each.id for each in grades])
        scans = tables.Scans.select(tables.Scans.id, tables.Scans.started_at)
        began = dict(db.rows_in(scans, tables.Scans.id, {each.about.scan_id for each in grades}))
    exclusions = Counter(each.exclusion for each in everything if each.exclusion)
    last_words = {each.about.candidate_id: each for each in eligible(everything)}
    targets, seen = {}, set()
    for graded in grades:
        about = graded.about
        if about.candidate_id in seen:  # By then Scout may have had the post's own grade.
            exclusions["later_evaluation"] += 1
        elif not (last := last_words.get(about.candidate_id)):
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
    if step:
        yield step


def _came_before(revision: Revision, scan_id: int, began: datetime) -> bool:
    """The clock alone could be wrong. Whatever it says, a scan's own grades came after it."""
    subject = revision.graded.subject
    return revision.recorded_at <= began and (subject is None or subject.scan_id < scan_id)
