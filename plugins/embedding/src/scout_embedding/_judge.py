"""The default judge: the dossier's evidence, then whatever a learner makes of the grades."""

import math
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

from attrs import frozen

from scout_core import Case, Judgment, Workspace

from . import EMBEDDER, LEARNER
from ._reader import Reader, logit
from ._settings import Settings
from ._subject import Evidence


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
        self._embedder = embedder = workspace.get(EMBEDDER, "embedding")
        self._pins = embedder.pins  # With no model to be had, stop before anything is read.
        self._reader = Reader(embedder)
        self._threshold = workspace.section(Settings).threshold
        self._learners = [workspace.get(LEARNER, n) for n in workspace.registry.names(LEARNER)]

    def preparing(self, cases: Sequence[Case]) -> AbstractContextManager[None]:
        return self._embedder.preparing(cases)

    def judge(self, cases: Sequence[Case]) -> list[Judgment]:
        evidence = self._reader.evidence(cases)
        logits = list(map(logit, evidence))
        learnt = [learner.adjust(cases, logits) for learner in self._learners]
        return [
            self._judgment(case, found, [each for each in adjustments if each])
            for case, found, *adjustments in zip(cases, evidence, *learnt, strict=True)
        ]

    def _judgment(
        self, case: Case, evidence: Evidence, adjustments: Sequence[Adjustment]
    ) -> Judgment:
        prior = _probability(logit(evidence))
        score = _probability(logit(evidence) + sum(each.shift for each in adjustments))
        relevant, at_first = score >= self._threshold, prior >= self._threshold
        reason = _reason(case, evidence, at_first)
        if relevant != at_first:
            reason += f" Your grades say that such posts are {'' if relevant else 'not '}relevant."
        details: dict[str, Any] = {"similarity": round(evidence.similarity, 3)}
        pins = self._pins
        if evidence.example and at_first:
            details["nearest_example"] = evidence.example
        if evidence.counterexample:
            details["nearest_not_relevant"] = evidence.counterexample
        for adjustment in adjustments:
            details |= {"score_before_grades": round(prior, 3), **adjustment.details}
            pins = {**pins, **adjustment.pins}
        return Judgment(score, relevant, reason=reason, details=details, pins=pins)


def _probability(logit: float) -> float:
    return 0.5 + 0.5 * math.tanh(logit / 2)


def _reason(case: Case, evidence: Evidence, relevant: bool) -> str:
    mentions = f"It mentions {', '.join(case.hits.matched)}" if case.hits.matched else ""
    if relevant:
        like = "one of the dossier's examples" if evidence.example else "the description"
        if not mentions:
            return f"It has no keyword, but its meaning is close to {like}."
        return (
            f"{mentions}, and the rest fits {like}."
            if evidence.similarity > 0.2
            else f"{mentions}."
        )
    if evidence.counterexample:
        return f"{f'{mentions}, but' if mentions else 'It'} is more like a not_relevant example."
    if mentions:
        return f"{mentions}, but seems to be about {evidence.rival or 'something else'}."
    return "It has no keyword, and seems to be about something else."
