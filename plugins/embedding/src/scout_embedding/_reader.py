"""Weighs posts against their dossiers alone, before anything is learnt from grades."""

from collections.abc import Sequence
from functools import lru_cache, partial

from scout_core import Case

from ._embedder import Embedder
from ._encoder import Vectors
from ._subject import Evidence, Subject

_LOGITS_A_COSINE = 8


class Reader:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._subject = lru_cache(maxsize=1024)(partial(Subject, embedder=embedder))

    def evidence(self, cases: Sequence[Case]) -> list[Evidence]:
        passages = self._embedder.passages(cases)
        return [self._weigh(case, rows) for case, rows in zip(cases, passages, strict=True)]

    def logits(self, cases: Sequence[Case]) -> list[float]:
        """The log odds that each case is relevant."""
        return list(map(logit, self.evidence(cases)))

    def logit_of(self, case: Case, passages: Vectors) -> float:
        return logit(self._weigh(case, passages))

    def _weigh(self, case: Case, passages: Vectors) -> Evidence:
        return self._subject(case.dossier).weigh(case, passages)


def logit(evidence: Evidence) -> float:
    return _LOGITS_A_COSINE * evidence.margin
