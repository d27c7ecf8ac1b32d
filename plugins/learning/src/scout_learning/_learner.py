"""Fits each project to the grades that a scan's snapshot pins."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache, partial

from scout_core import Case, Dossier, Workspace, kinds
from scout_embedding import EMBEDDER
from scout_embedding.api import Adjustment
from scout_grading.api import Selection, labels, selection

from ._scorer import Example, Scorer, fit


class GradeLearner:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._selection = lru_cache(maxsize=256)(partial(selection, workspace))  # It is pinned.
        self._lock = threading.Lock()
        self._fitted: dict[str, tuple[tuple[str, str], Scorer]] = {}

    def adjust(self, cases: Sequence[Case], logits: Sequence[float]) -> list[Adjustment | None]:
        adjustments: list[Adjustment | None] = [None] * len(cases)
        groups = defaultdict(list)
        for row, case in enumerate(cases):
            if case.scan_id is not None:
                groups[case.scan_id, case.dossier].append(row)
        for (scan_id, dossier), rows in groups.items():
            grades = self._selection(scan_id, dossier.project)
            if not grades or not grades.count:
                continue
            shifts = self.scorer(dossier, grades).shifts(
                [cases[row] for row in rows], [logits[row] for row in rows]
            )
            details, pins = {"grades": grades.count}, {"grades_sha256": grades.sha256}
            for row, shift in zip(rows, shifts.tolist(), strict=True):
                adjustments[row] = Adjustment(shift, details, pins)
        return adjustments

    def scorer(self, dossier: Dossier, grades: Selection) -> Scorer:
        """Each project's last fit is remembered, so `watch` refits only after a change."""
        workspace, inputs = self._workspace, (dossier.revision, grades.sha256)
        with self._lock:
            known = self._fitted.get(dossier.project)
            if not known or known[0] != inputs:
                examples = [
                    Example(each.post, each.relevant, each.evaluation_id, each.post_key)
                    for each in labels(workspace, grades)
                ]
                embedder = workspace.get(EMBEDDER, "embedding")
                matcher = workspace.build(kinds.MATCHER, workspace.config.matcher, [dossier])
                known = inputs, fit(dossier, examples, embedder, matcher)
                self._fitted[dossier.project] = known
            return known[1]
