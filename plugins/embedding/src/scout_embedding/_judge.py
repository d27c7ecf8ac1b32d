"""The default judge."""

import math
from collections.abc import Sequence

from scout_core import Case, Judgment, Workspace

from . import EMBEDDER


class EmbeddingJudge:
    def __init__(self, workspace: Workspace) -> None:
        self._embedder = workspace.get(EMBEDDER, "embedding")
        self._pins = self._embedder.pins

    def judge(self, cases: Sequence[Case]) -> list[Judgment]:
        topics = self._embedder.embed([c.dossier.description or c.dossier.title for c in cases])
        judgments = []
        for case, topic, vector in zip(cases, topics, self._embedder.vectors(cases), strict=True):
            logit = 10 * (float(topic @ vector) + 0.5 * bool(case.hits.keywords) - 0.4)
            judgments.append(Judgment(1 / (1 + math.exp(-logit)), logit >= 0, pins=self._pins))
        return judgments
