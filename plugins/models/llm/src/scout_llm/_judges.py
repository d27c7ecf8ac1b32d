"""The judges `llm` and `cascade`."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from attrs import evolve

from scout_core import Case, Dossier, Failed, Judgment, Postponed, Workspace, kinds

from ._phase import Phase
from ._questions import has_material
from ._settings import Routing

type JudgeResult = Judgment | Failed | Postponed

_MARGINS = {"low": 0.1, "medium": 0.3, "high": 0.45}
_WORD = re.compile(r"\w{4,}")


def judgment_from(answer: Mapping[str, Any]) -> Judgment:
    relevant, margin = answer["relevant"], _MARGINS[answer.get("confidence", "medium")]
    score = round(0.5 + (margin if relevant else -margin), 2)
    labels = {"intent": answer["intent"]} if "intent" in answer else {}
    return Judgment(score, relevant, reason=answer["reason"], labels=labels)


class ModelJudge:
    def __init__(self, workspace: Workspace) -> None:
        self._phase = Phase(workspace, "relevance")

    def promise(self, cases: Sequence[Case]) -> list[float]:
        """Rank by keywords, then by words shared with the description, which needs no model."""
        return [
            len(case.hits.keywords) + len(case.hits.weak_keywords) / 2 + _overlap(case) / 2
            for case in cases
        ]

    def judge(self, cases: Sequence[Case]) -> list[JudgeResult]:
        return self._phase.ask([self._phase.question(case) for case in cases], judgment_from)


def _overlap(case: Case) -> float:
    described = _words_of(case.dossier)
    shared = described.intersection(_WORD.findall(case.post.text.casefold()))
    return len(shared) / (len(described) + 1)


@lru_cache(maxsize=256)
def _words_of(dossier: Dossier) -> frozenset[str]:
    return frozenset(_WORD.findall(f"{dossier.title} {dossier.description}".casefold()))


def is_unclear(first: JudgeResult, routing: Routing) -> bool:
    return isinstance(first, Judgment) and routing.low <= first.score <= routing.high


def learnt_by_first_judges(workspace: Workspace) -> list[str]:
    """A cascade carries its first judge's pins, and a stored verdict may have had any as first."""
    return [
        _carried(judge.name, pin)
        for judge, _ in workspace.registry.offers()
        if judge.kind == kinds.JUDGE and judge.name != "cascade"
        for pin in judge.learnt_in(workspace)
    ]


def _carried(judge: str, pin: str) -> str:
    return f"{judge}_{pin}"


class Cascade:
    def __init__(self, workspace: Workspace) -> None:
        self._routing = workspace.section(Routing)
        self._phase = Phase(workspace, "relevance")
        self._first = workspace.get(kinds.JUDGE, self._routing.first)
        version = workspace.find(kinds.JUDGE, self._routing.first).version
        # Positions were first granted with no such pin, and hold while the judge is at version 1.
        self._version = {} if version == "1" else {"version": version}
        self._ranked: dict[int, JudgeResult] = {}
        """This keeps what the first judge said while ranking, so no post is embedded twice."""
        self._ranked_in: int | None = None

    def promise(self, cases: Sequence[Case]) -> list[float]:
        if cases and cases[0].scan_id != self._ranked_in:
            self._ranked, self._ranked_in = {}, cases[0].scan_id
        firsts = self._first.judge(cases)
        self._ranked.update(zip(map(hash, cases), firsts, strict=True))
        return [each.score if isinstance(each, Judgment) else 0.0 for each in firsts]

    def judge(self, cases: Sequence[Case]) -> list[JudgeResult]:
        known = [self._ranked.pop(hash(case), None) for case in cases]
        unranked = [case for case, first in zip(cases, known, strict=True) if first is None]
        fresh = iter(self._first.judge(unranked) if unranked else ())
        firsts = [first or next(fresh) for first in known]

        unclear = [i for i, first in enumerate(firsts) if is_unclear(first, self._routing)]
        clearly_relevant = sum(
            isinstance(first, Judgment) and first.relevant and has_material(case)
            for case, first in zip(cases, firsts, strict=True)
            if not is_unclear(first, self._routing)
        )
        questions = [self._phase.question(cases[i]) for i in unclear]
        answers = self._phase.ask(questions, judgment_from, drafts_ahead=clearly_relevant)
        seconds = dict(zip(unclear, answers, strict=True))
        return [self._joined(case, firsts[i], seconds.get(i)) for i, case in enumerate(cases)]

    def _joined(self, case: Case, first: JudgeResult, second: JudgeResult | None) -> JudgeResult:
        """The pins are the same whichever judge settles a post: they name the whole cascade."""
        name, phase = self._routing.first, self._phase
        inner = {**first.pins, **self._version}
        pins = {_carried(name, key): pin for key, pin in inner.items()} | phase.pins(case)
        if second is None:
            return evolve(first, details={"settled_by": name, **first.details}, pins=pins)
        details = {"settled_by": phase.model.name, **second.details}
        if isinstance(first, Judgment):
            details[f"{name}_score"] = round(first.score, 3)
        return evolve(second, details=details, pins=pins)
