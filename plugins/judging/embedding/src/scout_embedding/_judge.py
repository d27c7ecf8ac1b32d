"""The default judge: the dossier and the profile of its hits, then what learners make of grades."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from functools import partial
from typing import Any, Protocol, cast

from attrs import frozen

from scout_core import Case, Dossier, Judgment, Workspace, kinds

from . import EMBEDDER, LEARNER
from ._calibration import calibration_pins
from ._profile import Profile
from ._profiles import PIN, Profiles
from ._reader import Evidence, Reader
from ._reasons import reason_for
from ._settings import Settings
from ._texts import stored_vectors


@frozen
class Adjustment:
    shift: float
    """Added to the log odds."""
    details: Mapping[str, Any]
    pins: Mapping[str, str]


class Learner(Protocol):
    def adjust(self, cases: Sequence[Case], logits: Sequence[float]) -> Sequence[Adjustment | None]:
        """What has been learnt of each case, if anything, given the log odds from its dossier."""


class EmbeddingJudge:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._settings = workspace, workspace.section(Settings)
        self._embedder = embedder = workspace.get(EMBEDDER, "embedding")
        # With no model to be had, stop before anything is read.
        self._pins: Mapping[str, str] = {**embedder.pins, **calibration_pins(embedder)}
        self._learners = [workspace.get(LEARNER, n) for n in workspace.registry.names(LEARNER)]
        self._readers: dict[str, Reader] = {}
        self.profiles = Profiles(workspace)

    def preparing(self, cases: Sequence[Case]) -> AbstractContextManager[None]:
        return self._embedder.preparing(cases)

    def judge(self, cases: Sequence[Case]) -> list[Judgment]:
        groups = defaultdict(list)
        for row, case in enumerate(cases):
            groups[case.scan_id, case.dossier].append(row)
        for scan_id in {scan_id for scan_id, _ in groups} - {None}:
            if self._settings.learn_senses:
                self.profiles.refresh((d for id, d in groups if id == scan_id), scan_id)

        passages = self._embedder.passages(cases)  # Together, for a post may have many projects.
        weighed: dict[int, tuple[Evidence, Profile]] = {}
        for (scan_id, dossier), rows in groups.items():
            reader = self.reader(dossier, in_a_scan=scan_id is not None)
            found = reader.evidence([cases[row] for row in rows], [passages[row] for row in rows])
            weighed |= {row: (each, reader.profile) for row, each in zip(rows, found, strict=True)}

        logits = [weighed[row][0].logit for row in range(len(cases))]
        learnt = [learner.adjust(cases, logits) for learner in self._learners]
        return [
            self._judgment(case, *weighed[row], [each for each in adjustments if each])
            for row, (case, *adjustments) in enumerate(zip(cases, *learnt, strict=True))
        ]

    def reader(self, dossier: Dossier, *, in_a_scan: bool = True) -> Reader:
        """Each project's last one is kept, since making one reads the whole profile."""
        workspace, reader = self._workspace, self._readers.get(dossier.project)
        profiled = in_a_scan and self._settings.learn_senses
        profile = self.profiles.of(dossier) if profiled else Profile()
        if not reader or (reader.dossier, reader.profile) != (dossier, profile):
            matcher = workspace.build(kinds.MATCHER, workspace.config.matcher, [dossier])
            stored = partial(stored_vectors, workspace, self._embedder) if in_a_scan else None
            reader = Reader(dossier, self._embedder, matcher, profile, stored)
            self._readers[dossier.project] = reader
        return reader

    def _judgment(
        self, case: Case, evidence: Evidence, profile: Profile, adjustments: Sequence[Adjustment]
    ) -> Judgment:
        prior = _score(evidence.logit, evidence)
        score = _score(evidence.logit + sum(each.shift for each in adjustments), evidence)
        relevant, at_first = score >= self._settings.threshold, prior >= self._settings.threshold
        reason = reason_for(case, evidence, at_first)
        if relevant != at_first:
            reason += f" Your grades say that such posts are {'' if relevant else 'not '}relevant."
        details: dict[str, Any] = {"similarity": round(evidence.similarity, 3)}
        pins = {**self._pins, PIN: profile.sha256} if profile else self._pins
        if evidence.example and at_first:
            details["nearest_example"] = evidence.example
        if evidence.counterexample:
            details["nearest_not_relevant"] = evidence.counterexample
        for adjustment in adjustments:
            details |= {"score_before_grades": round(prior, 3), **adjustment.details}
            pins = {**pins, **adjustment.pins}
        return Judgment(score, relevant, reason=reason, details=details, pins=pins)


def judge_of(workspace: Workspace) -> EmbeddingJudge:
    return cast(EmbeddingJudge, workspace.get(kinds.JUDGE, "embedding"))


def _score(logit: float, evidence: Evidence) -> float:
    """A dropped post that is like the kept hits comes nearer to the cut, and never crosses it."""
    logit *= 1 - evidence.like_the_hits * (logit < 0)
    return 0.5 + 0.5 * math.tanh(logit / 2)
