"""One pass of the pipeline, under one set of dossiers."""

from collections import Counter
from collections.abc import Generator, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import batched
from threading import Event
from typing import NamedTuple

from .. import _kinds as kinds
from .._config import SourceSettings
from .._dossier_files import stray_files
from .._errors import ConfigError, ScoutError
from .._protocols import Preparer, Ranker
from .._records.dossier import Hits
from .._records.evaluations import Assessment, Status
from .._records.verdicts import Case, Postponed
from .._store import Candidate
from .._terminal import log, progress
from .._workspace import Workspace
from .assessor import Assessor
from .intake import Intake
from .purpose import Purpose
from .surfacing import oversight_of, surface, withheld

_BATCH = 512
_COUNTS = ("read", "new", "skipped", "relevant", "surfaced", "failed", "model_calls")


class _Batch(NamedTuple):
    size: int
    """How many candidates were asked for, including any that no longer need judging."""
    candidates: list[Candidate]
    cases: list[Case]


def _prepared(batches: Iterable[_Batch], judge: Preparer, assessor: Assessor) -> Generator[_Batch]:
    """Give out each batch while the judge prepares the next."""
    ready: list[_Batch] = []
    for batch in batches:
        with judge.preparing(assessor.for_the_judge(batch.cases)):
            yield from ready
        ready = [batch]
    yield from ready


class Scan:
    """Make one, then `run` it, or `begin`, `fetch` and `assess` it yourself. Then `finish` it.

    Making it checks the dossiers and the config, and writes nothing. Work is found in the store,
    so what one scan leaves undone, the next one finishes.
    """

    id: int
    """Set by `begin`. To do part of another process's scan, set it instead."""

    def __init__(
        self,
        workspace: Workspace,
        sources: Sequence[SourceSettings] = (),
        *,
        purpose: str = Purpose.SCAN,
        drafting: bool = True,
    ) -> None:
        self.workspace = workspace
        self.purpose = Purpose(purpose)
        self.drafting = drafting
        """Without this, posts are only judged."""
        self.dossiers = workspace.dossiers()
        if not self.dossiers:
            problem = (
                "there is no project to scan for. Add one with "
                '`scout project add SLUG --description "..." --keyword WORD`.'
            )
            raise ConfigError("\n".join([problem, *stray_files(workspace.root / "dossiers")]))
        dossiers = list(self.dossiers.values())
        self._matcher = workspace.build(kinds.MATCHER, workspace.config.matcher, dossiers)
        self._assessor = Assessor(workspace)
        self.intakes = [Intake(workspace, each, self.dossiers, self._matcher) for each in sources]
        self._counted_before = workspace.counts()
        self.set_aside: set[int] = set()
        """The candidates that this scan has tried, and left waiting."""
        if any(source.prefilter for source in sources):
            for dossier in (each for each in dossiers if not each.keywords + each.weak_keywords):
                log.warning("%s has no keywords, so the prefilter finds it nothing", dossier.title)

    def run(self) -> None:
        """Begin, fetch, and assess all that waits, here or wherever a plugin has that done.

        Raises `ScoutError` if it was given only files, and could read nothing from them.
        """
        self.begin()
        self.fetch()
        errors = [intake.error for intake in self.intakes if intake.error]
        configured = any(intake.settings.name for intake in self.intakes)
        if errors and not configured and not self.counts["read"]:
            raise ScoutError("\n".join(errors))
        if not self.workspace.hooks.scout_delegate(scan=self):
            self.assess()

    def begin(self) -> None:
        workspace, dossiers = self.workspace, list(self.dossiers.values())
        with workspace.store.transaction():
            self.id = workspace.store.begin_scan(dossiers, self.purpose.value, workspace.now())
            workspace.hooks.scout_before_scan(scan=self)

    def fetch(self) -> None:
        """Read the sources side by side. One that fails keeps its `error`, and stops no other."""
        stop = Event()
        with progress("Reading") as advance, ThreadPoolExecutor(len(self.intakes) or 1) as pool:
            try:
                if len(self.intakes) == 1:  # Here, Ctrl-C can interrupt a read that blocks.
                    self.intakes[0].run(stop, advance)
                else:
                    list(pool.map(lambda intake: intake.run(stop, advance), self.intakes))
            finally:
                stop.set()

    def waiting(self) -> Sequence[int]:
        """The ids of the candidates to judge, but for those that this scan has already tried."""
        ids = self.workspace.store.waiting(self.dossiers, self.workspace.config.max_attempts)
        return [id for id in ids if id not in self.set_aside] if self.set_aside else ids

    def assess(self, ids: Sequence[int] | None = None, *, again: bool = False) -> None:
        """Judge, draft, gate and record candidates: by default, all that are waiting.

        With `again`, those already judged are too. They get a new evaluation only if the outcome
        differs, and otherwise just a fresh score.
        """
        ids = self.waiting() if ids is None else ids
        if not ids:
            return
        # A batch has some cost for each project, and holds the write lock while it is recorded.
        size = _BATCH * min(len(self.dossiers), 4)
        follow_ups: set[int] = set()
        with progress("Judging", len(ids)) as advance:
            batches = (self._batch(some, again) for some in batched(self._best_first(ids), size))
            if isinstance(judge := self._assessor.judge, Preparer) and len(ids) > size:
                batches = _prepared(batches, judge, self._assessor)
            with closing(batches):
                for batch in batches:
                    follow_ups |= self._assess(batch.candidates, batch.cases)
                    advance(batch.size)
        self.assess(sorted(follow_ups))

    def cases(self, candidates: Sequence[Candidate]) -> list[Case]:
        posts = {each.post_key: each.post for each in candidates}
        hits = {key: self._matcher.match(post) for key, post in posts.items()}
        return [
            Case(
                each.post,
                self.dossiers[each.project],
                hits[each.post_key].get(each.project) or Hits(),
                self.id,
                each.post_key,
                labels=each.corrections,
                follow_up=each.follow_up,
            )
            for each in candidates
        ]

    def decide_relevance(self, cases: Sequence[Case]) -> list[Assessment]:
        """Judge the cases' relevance, and record nothing. A postponed case is left out."""
        return self._assessor.decide_relevance(cases)

    def ruling(self, case: Case) -> bool | None:
        """Whether the dossier's own rules make a case relevant. None leaves it to the judge."""
        return self._assessor.ruling(case)

    def promise(self, ids: Sequence[int]) -> dict[int, float]:
        """How promising each candidate looks to the judge. Empty unless that is a `Ranker`."""
        promise: dict[int, float] = {}
        if isinstance(judge := self._assessor.judge, Ranker):
            for some in batched(ids, _BATCH):
                candidates = self.workspace.store.candidates(some)
                scores = judge.promise(self.cases(candidates))
                promise.update(zip((each.id for each in candidates), scores, strict=True))
        return promise

    def _best_first(self, ids: Sequence[int]) -> Sequence[int]:
        promise = self.promise(ids)
        return sorted(promise, key=promise.__getitem__, reverse=True) or ids

    def _batch(self, ids: Sequence[int], again: bool) -> _Batch:
        due = [each for each in self.workspace.store.candidates(ids) if again or each.waiting]
        return _Batch(len(ids), due, self.cases(due))

    def _assess(self, candidates: Sequence[Candidate], cases: Sequence[Case]) -> set[int]:
        """Returns the candidates that have turned out to be follow-ups."""
        assessor = self._assessor
        assessments = assessor.decide_relevance(cases)
        oversight = oversight_of(self, assessments)
        assessments = [withheld(a, oversight.get(a.case.dossier.project)) for a in assessments]
        assessments = assessor.critique(assessor.draft(assessments))

        assessed = {(each.case.post_key, each.case.dossier.project): each for each in assessments}
        outcomes = [
            (each, assessed[key])
            for each in candidates
            if (key := (each.post_key, each.project)) in assessed
        ]
        recorded, follow_ups = surface(self, assessor, outcomes)

        statuses = Counter(assessment.status for _, assessment in recorded)
        failures = (Status.FAILED, Status.DRAFTING_FAILED)
        settled = {each.id for each, assessment in outcomes if assessment.status not in failures}
        self.set_aside.update(each.id for each in candidates if each.id not in settled)
        self.workspace.count(
            judged=len(recorded),
            relevant=sum(count for status, count in statuses.items() if status.relevant),
            surfaced=statuses[Status.SURFACED],
            pending=statuses[Status.PENDING],
            failed=sum(assessment.status in failures for _, assessment in outcomes),
            postponed=len(candidates) - len(outcomes),
        )
        return follow_ups

    @property
    def counts(self) -> dict[str, int]:
        """What has happened so far, with whatever plugins have counted."""
        return dict.fromkeys(_COUNTS, 0) | dict(self.workspace.counts() - self._counted_before)

    @property
    def source_errors(self) -> list[str]:
        """A line for each source that failed."""
        failed = (intake for intake in self.intakes if intake.error)
        return [f"source {i.settings.name or i.settings.plugin}: {i.error}" for i in failed]

    @property
    def postponed(self) -> list[Postponed]:
        """Each distinct reason for which work was left to the next scan."""
        return list(self._assessor.postponed.values())

    def postpone(self, why: Postponed) -> None:
        """Add a reason, for work that was left undone in another process."""
        self._assessor.postponed[why.reason] = why

    def finish(self) -> list[str]:
        """Close the scan's record, and return the lines that plugins add to its summary."""
        self.workspace.store.finish_scan(self.id, self.counts, self.workspace.now())
        return self.workspace.hooks.scout_after_scan(scan=self)
