"""Every model call goes through here, so none escapes the cache, the budgets or the record."""

from collections.abc import Sequence

from scout_chat import CHAT
from scout_chat.api import ModelSettings
from scout_core import ConfigError, Failed, Workspace

from . import _messages
from ._call_batch import CallBatch, ModelConnection, Result, Session
from ._questions import Question
from ._settings import Budget


class Caller:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._session = Session()

    def check(self, model: ModelSettings) -> None:
        budget = self._workspace.section(Budget)
        if model.price is None and (budget.scan.usd, budget.day.usd) != (None, None):
            raise ConfigError(_messages.unpriced(model))

    def ask(self, questions: Sequence[Question], *, drafts_ahead: int = 0) -> list[Result]:
        """Answer questions of one phase and scan, which should come most promising first.

        `drafts_ahead` is how many other cases are already on their way to the later phases.
        """
        if not questions:
            return []
        model, case = questions[0].model, questions[0].case
        self.check(model)
        if case and case.scan_id != self._session.scan_id:
            self.close()
            self._session = Session(case.scan_id)
        session = self._session
        if model not in session.connections:
            session.connections[model] = ModelConnection(
                self._workspace.build(CHAT, model.plugin, model)
            )
        distinct: dict[str, Question] = {}
        for question in (each for each in questions if each.wordings):
            distinct.setdefault(question.key, question)
        calls = CallBatch(self._workspace, session, session.connections[model], drafts_ahead)
        results = calls.run([*distinct.values()])
        too_long = Failed(reason=_messages.too_long(model))
        return [results[each.key] if each.wordings else too_long for each in questions]

    def close(self) -> None:
        while self._session.connections:
            self._session.connections.popitem()[1].chat.close()
