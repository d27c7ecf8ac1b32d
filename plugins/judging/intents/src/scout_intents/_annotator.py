"""Gives each judged post its intent, by the shipped weights and the project's corrections."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from scout_core import Assessment, Case, Dossier, LabelStore, Workspace
from scout_embedding import EMBEDDER

from . import INTENTS
from ._features import Features, features
from ._learning import CorrectedModel
from ._model import Matrix, Model, likeliest, load

_CORRECTIONS_LEARNT = 300
_UNRESOLVED = re.compile(
    r"""(?ix) \? | n['’]t\b | \b(?:but|though|however|still|same|sadly|unfortunately|not|no)\b"""
)

type _Corrections = tuple[tuple[Case, str], ...]
type _Model = Model | CorrectedModel


class _Question(NamedTuple):
    """All that decides an intent."""

    model: _Model
    with_vector: bool
    text: str
    names: tuple[str, ...]


class Intents:
    values = INTENTS

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        # Corrections are read once a scan, and fitted again only when they have changed.
        self._model = lru_cache(maxsize=256)(self._model_for)
        self._fitted = lru_cache(maxsize=64)(self._fit)

    def annotate(self, assessments: Sequence[Assessment]) -> list[str]:
        questions = list(map(self._question, assessments))
        # Projects that have no corrections, and that a post does not name, ask the same of it.
        groups: dict[tuple[_Model, bool], dict[_Question, Case]] = defaultdict(dict)
        for question, each in zip(questions, assessments, strict=True):
            groups[question.model, question.with_vector][question] = each.case
        found: dict[_Question, str] = {}
        for (model, with_vector), cases in groups.items():
            logits = model.logits(*self._inputs(list(cases.values()), with_vector))
            found.update(zip(cases, likeliest(logits), strict=True))
        asked = zip(questions, assessments, strict=True)
        return [_past_courtesy(found[question], each.case) for question, each in asked]

    def _question(self, assessment: Assessment) -> _Question:
        case, with_vector = assessment.case, _has_vector(assessment)
        model = self._model(case.scan_id, case.dossier, with_vector)
        return _Question(model, with_vector, case.post.text, _names_in(case))

    def _inputs(self, cases: Sequence[Case], with_vector: bool) -> tuple[list[Features], Matrix]:
        words = [_features(case.post.text, _names_in(case)) for case in cases]
        if with_vector:
            return words, self._workspace.get(EMBEDDER, "embedding").vectors(cases)
        return words, np.zeros((len(cases), 0), np.float32)

    def _model_for(self, scan_id: int | None, dossier: Dossier, with_vector: bool) -> _Model:
        return self._fitted(self._read_corrections(scan_id, dossier), with_vector)

    def _read_corrections(self, scan_id: int | None, dossier: Dossier) -> _Corrections:
        if scan_id is None or not isinstance(store := self._workspace.store, LabelStore):
            return ()
        return tuple(
            (Case(each.post, dossier, post_key=each.post_key), each.intent)
            for each in store.corrected(dossier.project, "intent", _CORRECTIONS_LEARNT)
            if each.intent in INTENTS and self._workspace.may_learn_from(each.post.platform)
        )

    def _fit(self, corrections: _Corrections, with_vector: bool) -> _Model:
        shipped = load().with_vector if with_vector else load().of_words
        if not corrections:
            return shipped
        cases, intents = zip(*corrections, strict=True)
        return CorrectedModel(shipped, *self._inputs(cases, with_vector), intents)


def _past_courtesy(intent: str, case: Case) -> str:
    """People thank the team before they say that its answer failed, and praise gets no reply."""
    if case.follow_up and intent == "praise" and (found := _UNRESOLVED.search(case.post.text)):
        return "question" if found[0] == "?" else "problem"
    return intent


def _has_vector(assessment: Assessment) -> bool:
    """Whether the judge embedded the post, and with the model that the weights were fitted on."""
    fitted = load().embedding_sha256
    return any(fitted in verdict.pins.values() for verdict in assessment.verdicts)


_features = lru_cache(maxsize=2048)(features)  # Projects that a post does not name share these.


def _names_in(case: Case) -> tuple[str, ...]:
    text = case.post.text.casefold()
    return tuple(name for name in _names_of(case.dossier) if name in text)


@lru_cache(maxsize=1024)
def _names_of(dossier: Dossier) -> list[str]:
    """Its title, and the keywords that are part of that. Any other may be a topic or a rival."""
    title = dossier.title.casefold()
    words = (each.text.casefold() for each in dossier.keywords + dossier.weak_keywords)
    return sorted({title, *(word for word in words if word in title)})
