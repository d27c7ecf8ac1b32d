"""What the judge, the drafter and the critic all do with their questions."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from attrs import evolve

from scout_core import Failed, Postponed, Workspace

from . import CALLER
from ._prompts import Prompter
from ._questions import Answer, Question


class Phase(Prompter):
    def __init__(self, workspace: Workspace, phase: str) -> None:
        super().__init__(workspace, phase)
        self._caller = workspace.get(CALLER, "llm")
        self._caller.check(self.model)

    def ask[T: Any](
        self,
        questions: Sequence[Question],
        interpret: Callable[[Mapping[str, Any]], T],
        *,
        drafts_ahead: int = 0,
    ) -> list[T | Failed | Postponed]:
        """Return each answer as a verdict's grounds, with its model, prompt and call."""
        results = self._caller.ask(questions, drafts_ahead=drafts_ahead)
        return [
            evolve(interpret(result.content), details=result.details, pins=question.pins)
            if isinstance(result, Answer)
            else evolve(result, pins=question.pins)
            for question, result in zip(questions, results, strict=True)
        ]
