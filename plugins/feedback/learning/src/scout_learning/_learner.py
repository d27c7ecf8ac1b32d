"""Fits each project to the grades that a scan's snapshot pins."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np

from scout_core import Case, Dossier, Workspace, canonical_json, kinds, sha256
from scout_embedding import EMBEDDER, LEARNER
from scout_embedding.api import Adjustment
from scout_embedding.internal import Profile, judge_of
from scout_grading.api import Selection, labels, selection
from scout_store_sql.api import sql_store

from ._fit import Fit
from ._scorer import Example, ProfiledScorer, Scorer
from ._tables import LearnerFits

_MANY_GRADES = 300
"""Past this, the graded posts serve as their own profile while they are fitted, so that a fit
outlasts the refreshes of the project's profile."""


class GradeLearner:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._embedder = workspace.get(EMBEDDER, "embedding")
        self._selection = lru_cache(maxsize=256)(partial(selection, workspace))  # It is pinned.
        self._lock = threading.Lock()
        self._fits: dict[str, tuple[str, Fit]] = {}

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
            some, priors = [cases[row] for row in rows], [logits[row] for row in rows]
            shifts = self._fit(dossier, grades).shifts(some, self._embedder.vectors(some), priors)
            details, pins = {"grades": grades.count}, {"grades_sha256": grades.sha256}
            for row, shift in zip(rows, shifts.tolist(), strict=True):
                adjustments[row] = Adjustment(shift, details, pins)
        return adjustments

    def scorer(self, dossier: Dossier, grades: Selection) -> Scorer:
        """Always a new fit."""
        workspace = self._workspace
        examples = [
            Example(each.post, each.relevant, each.evaluation_id, each.post_key)
            for each in labels(workspace, grades)
        ]
        reader = judge_of(workspace).reader(dossier)
        if grades.count > _MANY_GRADES and reader.profile:
            reader = reader.among([(each.post, each.post_key) for each in examples])
        return ProfiledScorer(examples, self._embedder, reader)

    def _fit(self, dossier: Dossier, grades: Selection) -> Fit:
        """A project's last fit is kept, in memory and in the store, while its inputs stand."""
        inputs = self._inputs(dossier, grades)
        with self._lock:
            known = self._fits.get(dossier.project)
            if not known or known[0] != inputs:
                fit = self._stored(dossier, inputs) or self._new(dossier, grades, inputs)
                known = self._fits[dossier.project] = inputs, fit
            return known[1]

    def _inputs(self, dossier: Dossier, grades: Selection) -> str:
        workspace = self._workspace
        reader = judge_of(workspace).reader(dossier)
        components = workspace.find(kinds.JUDGE, "embedding"), workspace.find(LEARNER, "grades")
        profile, inputs = (
            reader.profile,
            [dossier.revision, grades.sha256, *self._embedder.pins.values()],
        )
        inputs += [each.version for each in components]
        inputs += [reader.calibration.sha256, workspace.config.matcher]
        is_own = grades.count > _MANY_GRADES and profile
        inputs.append(f"own {Profile((), profile.choices).sha256}" if is_own else profile.sha256)
        return sha256(canonical_json(inputs))

    def _stored(self, dossier: Dossier, inputs: str) -> Fit | None:
        query = LearnerFits.select().where(
            LearnerFits.project == dossier.project, LearnerFits.inputs_sha256 == inputs
        )
        if not (row := sql_store(self._workspace).db.first(query)):
            return None
        columns = {term: column for column, term in enumerate(row.terms)}
        return Fit(columns, np.frombuffer(row.weights, "<f8"), row.settled)

    def _new(self, dossier: Dossier, grades: Selection, inputs: str) -> Fit:
        scorer, store = self.scorer(dossier, grades), sql_store(self._workspace)
        fit, keys = scorer._fit, {each.post_key for each in scorer._examples if each.post_key}
        with store.transaction():
            if store.unerased(keys) == keys:  # A post may have been erased during the fit.
                store.db.execute(LearnerFits.delete().where(LearnerFits.project == dossier.project))
                store.db.insert(
                    LearnerFits,
                    project=dossier.project,
                    inputs_sha256=inputs,
                    terms=list(fit.columns),
                    weights=fit.weights.astype("<f8").tobytes(),
                    settled=fit.settled,
                )
        return fit
