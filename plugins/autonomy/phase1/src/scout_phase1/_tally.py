"""One pass over the window, which keeps counts, a few examples and a sample of fixed size."""

import heapq
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple

from attrs import Factory, define

from scout_core import (
    Dossier,
    Draft,
    Evaluation,
    Status,
    Workspace,
    canonical_json,
    sha256,
    unstructure,
)
from scout_gates.api import check_draft
from scout_grading.api import Graded, grades_of
from scout_paa.api import setup_of
from scout_paa_records.api import accepted, is_sound

from . import REPORT
from ._window import Window

_EXAMPLES = 20


@define
class Count:
    """How many things were tested, how many failed, and the ids of the first few of each."""

    total: int = 0
    failed: int = 0
    passed_ids: list[int] = Factory(list)
    failed_ids: list[int] = Factory(list)

    @property
    def passed(self) -> int:
        return self.total - self.failed

    def add(self, id: int, passed: bool) -> None:
        self.total += 1
        self.failed += not passed
        if len(ids := self.passed_ids if passed else self.failed_ids) < _EXAMPLES:
            ids.append(id)


class Drawn(NamedTuple):
    rank: int
    evaluation_id: int
    grade: Graded | None
    """This is None unless a sound grade accepts or fails the draft."""


class Tally:
    """A draft, here, is one that passed the gates, whatever became of it."""

    def __init__(self, workspace: Workspace, sample_size: int) -> None:
        self.statuses = Counter[str]()
        self.graded = Count()
        self.accepted = 0
        self.paired = Count()
        self.replayed = Count()
        self.blocks = Count()
        self.sound_grades = Count()
        self.revisions: dict[str, bool] = {}
        """The dossier revisions that drafts used, and whether each is stored under that hash."""
        self.setup_changes: dict[str, tuple[str, datetime]] = {}
        """For each project, the evaluator, model or prompt that last changed, and when."""
        self.last_draft: Evaluation | None = None
        """The latest draft that has not been erased."""
        self._workspace = workspace
        self._sample_size = sample_size
        self._sample: list[Drawn] = []
        self._setups: dict[str, dict[str, str]] = {}
        # Drafts are made of a dossier's few sentences, so most of them repeat.
        self._passes = lru_cache(maxsize=1024)(self._passes_content_gate)
        self._digest = lru_cache(maxsize=1024)(_digest_of)

    @property
    def sample(self) -> list[Drawn]:
        return sorted(self._sample, key=lambda each: each.evaluation_id)

    def read(self, window: Window, stored_revisions: set[str]) -> Iterator[int]:
        """Yields the size of each page that it has read."""
        for rows in window.pages():
            self.statuses.update(row.status for row in rows)
            grades = grades_of(self._workspace, (row.id for row in rows))
            for id, graded in sorted(grades.items()):
                if not graded.needs_regrade:
                    self.sound_grades.add(id, is_sound(graded))
            gated = {row.id: row for row in rows if _met_the_gates(row)}
            for evaluation in self._workspace.store.evaluations(list(gated)):
                if evaluation.status is Status.GATE_BLOCKED:
                    self.blocks.add(evaluation.id, _is_attributable(evaluation))
                else:
                    revision = evaluation.dossier.revision
                    self.revisions[revision] = revision in stored_revisions
                    self._check(evaluation, gated[evaluation.id].draft_sha256)
                    self.note_setup(evaluation)
                    self._note_grade(evaluation, grades.get(evaluation.id))
            yield len(rows)

    def _check(self, evaluation: Evaluation, recorded_digest: str | None) -> None:
        if evaluation.erased:
            return
        draft = evaluation.draft
        intact = draft is not None and self._digest(draft) == recorded_digest
        cleared = {each.by.name for each in evaluation.verdicts if each.value in ("pass", "warn")}
        gated = cleared.issuperset(self._workspace.config.required_gates)
        self.paired.add(evaluation.id, intact and gated)
        if draft:
            passes = self._passes(draft, evaluation.dossier, evaluation.post.platform)
            self.replayed.add(evaluation.id, passes)
            self.last_draft = evaluation

    def _passes_content_gate(self, draft: Draft, dossier: Dossier, platform: str) -> bool:
        return not check_draft(draft, dossier, self._workspace.platform(platform))

    def note_setup(self, evaluation: Evaluation) -> None:
        known = self._setups.setdefault(evaluation.project, {})
        for part, value in setup_of(self._workspace, evaluation).items():
            if known.setdefault(part, value) != value:
                known[part] = value
                self.setup_changes[evaluation.project] = part, evaluation.evaluated_at

    def _note_grade(self, evaluation: Evaluation, graded: Graded | None) -> None:
        verdict = graded and accepted(graded)
        graded = None if verdict is None else graded
        if graded is None and evaluation.erased:
            return
        self.graded.add(evaluation.id, graded is not None)
        self.accepted += bool(verdict)
        # The seed is no setting, so that nobody can try seeds until a sample pleases.
        rank = int(sha256(f"{REPORT}:{evaluation.id}"), 16)
        keep = heapq.heappush if len(self._sample) < self._sample_size else heapq.heappushpop
        keep(self._sample, Drawn(rank, evaluation.id, graded))


def _met_the_gates(row: Any) -> bool:
    return row.status == Status.GATE_BLOCKED or Status(row.status).passed_gates


def _digest_of(draft: Draft) -> str:
    return sha256(canonical_json(unstructure(draft)))


def _is_attributable(evaluation: Evaluation) -> bool:
    """Whether a deterministic gate named a rule, rather than crashed or went missing."""
    return any(
        each.value == "block"
        and each.by.profile is not None
        and each.by.profile.technique == "deterministic"
        and set(each.reason_codes) - {"evaluator_failed"}
        for each in evaluation.verdicts
    )
