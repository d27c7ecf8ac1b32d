"""The surfacing transaction: gates, oversight and the record, all under the write lock."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from attrs import evolve

from .._records.evaluations import Assessment, Evaluation, Oversight, Status
from .._records.verdicts import Verdict
from .._store import Candidate, LabelStore, ThreadStore
from .assessor import CORE, Assessor

if TYPE_CHECKING:
    from .scan import Scan

type Outcome = tuple[Candidate, Assessment]


def oversight_of(scan: Scan, assessments: Iterable[Assessment]) -> dict[str, Oversight | None]:
    """Ask plugins for each project's oversight, if it has a case that may still surface."""
    running = defaultdict(list)
    for assessment in assessments:
        if assessment.status is Status.SURFACED:
            running[assessment.case.dossier.project].append(assessment)
    if not scan.drafting:
        return dict.fromkeys(running, Oversight.NO_DRAFTS)
    ask = scan.workspace.hooks.scout_oversight
    return {name: ask(scan=scan, project=name, assessments=some) for name, some in running.items()}


def withheld(assessment: Assessment, oversight: Oversight | None) -> Assessment:
    if assessment.status is Status.SURFACED and oversight is Oversight.NO_DRAFTS:
        reason = "Replies for this project are written by hand."
        verdict = Verdict("draft", CORE, "abstain", None, ("manual",), reason=reason)
        return assessment.after(verdict, status=Status.ABSTAINED, draft=None)
    return assessment


def _follow_ups(store: object, outcomes: Sequence[Outcome]) -> set[int]:
    """Mark the replies to the team in the threads that these outcomes make relevant."""
    relevant = defaultdict(list)
    for _, each in outcomes:
        if each.status.relevant and each.case.dossier.team:
            relevant[each.case.dossier].append(each.case.post)
    if not (relevant and isinstance(store, ThreadStore)):
        return set()
    marked = (store.mark_replies(each, posts, relevant=True) for each, posts in relevant.items())
    return set[int]().union(*marked)


def surface(
    scan: Scan, assessor: Assessor, outcomes: Sequence[Outcome]
) -> tuple[list[Outcome], set[int]]:
    """Record the outcomes that no other scan has recorded meanwhile, and return those.

    Also return the candidates that turn out to be follow-ups. Those that were dropped wait again.
    """
    workspace, store = scan.workspace, scan.workspace.store
    with store.transaction():
        now = workspace.now()
        unchanged = store.unchanged([candidate for candidate, _ in outcomes])
        outcomes = [outcome for outcome in outcomes if outcome[0].id in unchanged]
        follow_ups = _follow_ups(store, outcomes)
        outcomes = [(c, a) for c, a in outcomes if a.status.relevant or c.id not in follow_ups]
        oversight = oversight_of(scan, (assessment for _, assessment in outcomes))
        judged = [c.evaluation_id for c, _ in outcomes if c.evaluation_id and not c.waiting]
        earlier = {each.candidate_id: each for each in store.evaluations(judged)}
        recorded: list[tuple[int, Outcome]] = []
        queue: list[Outcome] = []
        scores: dict[int, float] = {}

        def flush() -> None:
            recorded.extend(zip(store.record(scan.id, queue, now), queue, strict=True))
            queue.clear()

        # The best go first, so that an author's best post is the one that the rate cap lets
        # through.
        for candidate, drafted in sorted(outcomes, key=lambda outcome: -outcome[1].score):
            held = oversight.get(candidate.project)
            assessment = assessor.gate(withheld(drafted, held))
            if assessment.status is Status.SURFACED and held is Oversight.APPROVAL:
                assessment = evolve(assessment, status=Status.PENDING)
            if candidate.id not in earlier or _differs(assessment, earlier[candidate.id]):
                queue.append((candidate, assessment))
            elif assessment.status is not Status.FAILED:
                scores[candidate.id] = assessment.score
            if assessment.status is Status.SURFACED:
                flush()  # The gates must see this one when they check the next.
        flush()
        store.refresh_scores(scores)
        if isinstance(store, LabelStore):
            store.save_labels({each.id: found.labels for each, found in outcomes if found.labels})
        if relevant := {id: each.status for id, (_, each) in recorded if each.status.relevant}:
            workspace.hooks.scout_recorded(scan=scan, statuses=relevant)
    return [outcome for _, outcome in recorded], follow_ups


def _differs(new: Assessment, old: Evaluation) -> bool:
    """Whether judging a post again changed its outcome. A failure never replaces a result."""
    if new.status is Status.FAILED or (new.status is Status.DRAFTING_FAILED and old.relevant):
        return False
    if new.draft and old.draft and new.status.passed_gates and old.status.passed_gates:
        return new.draft.render(new.case.dossier) != old.draft.render(old.dossier)
    return new.status is not old.status
