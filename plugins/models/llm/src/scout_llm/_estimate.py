"""What judging, drafting and critiquing some cases would take, found without calling a model."""

from collections.abc import Iterable, Sequence

from attrs import define, field

from scout_chat.api import ModelSettings
from scout_core import Case, Draft, Judgment, Scan, kinds
from scout_facts.api import reason_to_abstain
from scout_store_sql.api import sql_store

from ._answers import draft_from
from ._budget import Spend, worst_case
from ._cache import recall
from ._judges import is_unclear
from ._prompts import Prompter
from ._questions import Answer, Question, has_material
from ._settings import Routing, model_phases


@define
class PhaseEstimate:
    model: ModelSettings
    reused: int = 0
    input_tokens: int = 0
    likely: Spend = Spend()
    at_most: Spend = Spend()
    """This is the cost if every likely call used all that it could."""
    _keys: set[str] = field(factory=set)

    def add(self, question: Question, known: Answer | None) -> None:
        if known or question.key in self._keys:
            self.reused += 1
            return
        self._keys.add(question.key)
        self.input_tokens += question.likely_tokens.input
        self.likely += Spend.of(question.likely_tokens, self.model)
        self.at_most += worst_case(question.wordings[0].prompt, self.model)


class Estimate:
    """Where only the model could say whether a post is relevant, a cheaper sign stands in."""

    def __init__(self, scan: Scan) -> None:
        self._scan = scan
        self._workspace = workspace = scan.workspace
        self._prompters = {phase: Prompter(workspace, phase) for phase in model_phases(workspace)}
        self.phases = {phase: PhaseEstimate(p.model) for phase, p in self._prompters.items()}

    def add(self, cases: Sequence[Case]) -> None:
        rulings = [(case, self._scan.ruling(case)) for case in cases]
        ruled_in = [case for case, ruling in rulings if ruling]
        undecided = [case for case, ruling in rulings if ruling is None]
        for case in (*ruled_in, *self._relevant(undecided)):
            if not has_material(case) or ("draft" in self.phases and reason_to_abstain(case)):
                continue
            written = self._count("draft", case)
            draft = draft_from(written.content) if written else Draft("answer")
            if draft.posture != "abstain":
                self._count("critic", case, draft)

    def _relevant(self, cases: Sequence[Case]) -> Iterable[Case]:
        name, routing = self._workspace.config.relevance, self._workspace.section(Routing)
        if name == "llm":
            guesses = [(bool(case.hits.matched), True) for case in cases]
        else:
            first = self._workspace.get(kinds.JUDGE, routing.first if name == "cascade" else name)
            guesses = [
                (isinstance(each, Judgment) and each.relevant, is_unclear(each, routing))
                for each in first.judge(cases)
            ]
        for case, (guess, is_asked) in zip(cases, guesses, strict=True):
            answer = self._count("relevance", case) if is_asked else None
            if answer.content["relevant"] if answer else guess:
                yield case

    def _count(self, phase: str, case: Case, draft: Draft | None = None) -> Answer | None:
        """Count a question, if a model would be asked it, and return its answer if one is kept."""
        if phase not in self.phases:
            return None
        if not (question := self._prompters[phase].question(case, draft)).wordings:
            return None
        known = recall(sql_store(self._workspace).db, question)
        self.phases[phase].add(question, known)
        return known
