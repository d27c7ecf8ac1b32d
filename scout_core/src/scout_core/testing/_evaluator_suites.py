"""What every judge, drafter, critic and gate must do.

Set `name` on your subclass. If the component needs settings or a server, prepare the `scout`
sandbox in an autouse fixture.
"""

import json
from collections.abc import Callable, Sequence
from typing import Any

import pytest

from .. import _kinds as kinds
from .._records.dossier import Dossier, Fact, Hits, Keyword
from .._records.drafts import Draft, Segment
from .._records.posts import MAX_POST_CHARACTERS, Post
from .._records.verdicts import Case, Critique, Judgment, Proposal, Violation
from .._workspace import Workspace
from ._sandbox import Sandbox

_FACT = Fact("no-server", "Acme needs no server.", questions=("Does Acme need a server?",))
_DOSSIER = Dossier(
    project="acme", description="An embedded database.", keywords=(Keyword("acme"),), facts=(_FACT,)
)
_TEXTS = (
    "Does Acme need a server?",
    "Lovely weather today.",
    "acme \x1b[2J <script>alert(1)</script> {0} %s \u202e 数据库",
    "?",
    "acme " * (MAX_POST_CHARACTERS // 5),
)
_CASES = [
    Case(Post(text=text), _DOSSIER, Hits(("acme",) if "acme" in text.lower() else ()))
    for text in _TEXTS
]
_DRAFT = Draft("answer", (Segment("declarative", _FACT.text, _FACT.id),))


class _BatchSuite:
    name: str

    @pytest.fixture
    def workspace(self, scout: Sandbox) -> Workspace:
        return scout.open()

    @pytest.fixture
    def ask(self, workspace: Workspace) -> Callable[[Sequence[Case]], Sequence[Any]]:
        raise NotImplementedError

    _answer: type

    def test_every_case_gets_an_answer_that_can_be_stored(self, ask: Callable[..., Any]) -> None:
        answers = ask(_CASES)
        assert [type(answer) for answer in answers] == [self._answer] * len(_CASES)
        for answer in answers:
            json.dumps([answer.reason, dict(answer.details)], allow_nan=False)
            assert all(isinstance(pin, str) for pin in answer.pins.values())

    def test_an_answer_does_not_depend_on_its_batch(self, ask: Callable[..., Any]) -> None:
        alone = [_outcome(ask([case])[0]) for case in _CASES]
        assert [_outcome(answer) for answer in ask(_CASES[::-1])] == alone[::-1]


def _outcome(answer: object) -> list[object]:
    return [getattr(answer, key, None) for key in ("score", "relevant", "draft", "value")]


class JudgeSuite(_BatchSuite):
    _answer = Judgment

    @pytest.fixture
    def ask(self, workspace: Workspace) -> Callable[[Sequence[Case]], Sequence[Any]]:
        return workspace.get(kinds.JUDGE, self.name).judge

    def test_a_scan_records_who_judged(self, scout: Sandbox) -> None:
        scout.dossier("acme")
        posts = scout.write("posts.jsonl", json.dumps({"text": _TEXTS[0]}))
        scout.run("scan", "--from", posts, "--evaluator", self.name)
        workspace = scout.open()
        [evaluation] = workspace.store.evaluations([1])
        assert evaluation.verdicts[0].by == workspace.find(kinds.JUDGE, self.name).identity


class DrafterSuite(_BatchSuite):
    _answer = Proposal

    @pytest.fixture
    def ask(self, workspace: Workspace) -> Callable[[Sequence[Case]], Sequence[Any]]:
        return workspace.get(kinds.DRAFTER, self.name).draft


class CriticSuite(_BatchSuite):
    _answer = Critique

    @pytest.fixture
    def ask(self, workspace: Workspace) -> Callable[[Sequence[Case]], Sequence[Any]]:
        critic = workspace.get(kinds.CRITIC, self.name)
        return lambda cases: critic.critique([(case, _DRAFT) for case in cases])


class GateSuite:
    name: str

    def test_it_passes_a_fact_in_its_own_words(self, scout: Sandbox) -> None:
        assert not scout.open().get(kinds.GATE, self.name).check(_CASES[0], _DRAFT)

    def test_it_answers_a_malformed_draft_without_crashing(self, scout: Sandbox) -> None:
        gate = scout.open().get(kinds.GATE, self.name)
        odd = (Segment("declarative", _TEXTS[2], "unknown"), Segment("resource"))
        for draft in (Draft("answer"), Draft("abstain"), Draft("ask", odd)):
            for case in _CASES:
                assert all(isinstance(each, Violation) for each in gate.check(case, draft))
