"""Gets questions answered: from the cache where it can, else by concurrent, budgeted calls.

Only the requests run in other threads. Budgets are reserved here, in the order of the questions,
so that which of them a small budget pays for does not depend on a race.
"""

import time
from collections import deque
from collections.abc import Sequence
from datetime import datetime
from queue import SimpleQueue
from threading import Thread
from uuid import uuid4

from attrs import define, evolve, frozen

from scout_chat import CHAT
from scout_chat.api import ChatModel, Models, ModelSettings, Outcome, Reply, Tokens
from scout_core import ConfigError, Failed, Postponed, Workspace, log, unstructure
from scout_store_sql.api import sql_store

from . import _cache, _messages
from ._answers import read_answer
from ._budget import Purse, Spend, day_of, worst_case
from ._questions import Answer, Question, digest
from ._settings import Budget, model_phases
from ._tables import ModelCalls, PromptTemplates

type Result = Answer | Failed | Postponed

_ERRORS_IN_A_ROW = 20
_SECONDS_BETWEEN_LINES = 15


@define
class _Line:
    """How one model is doing, in one scan."""

    chat: ChatModel
    width: int = 1
    """The first call goes alone: a bad key then costs one request, and a good one warms the
    provider's cache for the rest."""
    errors: int = 0


@frozen
class _Attempt:
    question: Question
    wording: int
    purse: Purse
    reserved: Spend
    started_at: datetime


class Caller:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.budget = workspace.section(Budget)
        self.fault: Postponed | None = None
        """Why this scan makes no more calls."""
        self.exhausted: dict[str, Postponed] = {}
        """Why a phase makes no more calls in this scan."""
        self.period = f"run {uuid4()}"
        self._scan_id: int | None = None
        self._lines: dict[ModelSettings, _Line] = {}

    def check(self, model: ModelSettings) -> None:
        if model.price is None and (self.budget.scan.usd, self.budget.day.usd) != (None, None):
            raise ConfigError(_messages.unpriced(model))

    def ask(self, questions: Sequence[Question], *, owed: int = 0) -> list[Result]:
        """Answer questions of one phase and scan, which should come most promising first.

        `owed` is how many other cases are already on their way to the later phases.
        """
        if not questions:
            return []
        first = questions[0]
        self.check(first.model)
        if first.case and first.case.scan_id != self._scan_id:
            self.close()
            self._scan_id, self.fault, self.exhausted = first.case.scan_id, None, {}
            self.period = f"scan {self._scan_id or uuid4()}"
        if first.model not in self._lines:
            chat = self.workspace.build(CHAT, first.model.plugin, first.model)
            self._lines[first.model] = _Line(chat)
        askable = {each.key: each for each in reversed(questions) if each.wordings}
        distinct = [each for each in questions if each.wordings and askable[each.key] is each]
        results = _Round(self, self._lines[first.model], owed).run(distinct)
        return [
            results[each.key] if each.wordings else Failed(reason=_messages.too_long(each.model))
            for each in questions
        ]

    def close(self) -> None:
        while self._lines:
            self._lines.popitem()[1].chat.close()


class _Round:
    """The calls for one batch of questions."""

    def __init__(self, caller: Caller, line: _Line, owed: int) -> None:
        self._caller = caller
        self._line = line
        self._workspace = caller.workspace
        self._db = sql_store(caller.workspace).db
        self._owed = owed
        self._waiting: deque[tuple[Question, int]] = deque()
        self._under_way = 0
        self._replies = SimpleQueue[tuple[_Attempt, Reply, float]]()
        self._results: dict[str, Result] = {}

    def run(self, questions: Sequence[Question]) -> dict[str, Result]:
        for template in {question.template for question in questions}:
            query = PromptTemplates.select().where(PromptTemplates.sha256 == template.sha256)
            with self._db.transaction():
                if not self._db.count(query):
                    self._db.insert(PromptTemplates, sha256=template.sha256, text=template.text)
        self._waiting.extend((question, 0) for question in questions)
        shown_at = time.monotonic()
        while self._waiting or self._under_way:
            if (
                self._waiting
                and self._under_way < self._line.width
                and self._begin(*self._waiting[0])
            ):
                self._waiting.popleft()
                continue
            self._finish(*self._replies.get())
            if time.monotonic() - shown_at > _SECONDS_BETWEEN_LINES:
                shown_at, phase = time.monotonic(), questions[0].phase
                log.info(
                    "Asking the model, %s: %d of %d", phase, len(self._results), len(questions)
                )
        return self._results

    def _begin(self, question: Question, wording: int) -> bool:
        """Settle a question or start its call. False if it must wait for the calls under way."""
        caller, now = self._caller, self._workspace.now()
        stopped = caller.fault or caller.exhausted.get(question.phase)
        if result := _cache.recall(self._db, question) or stopped:
            self._settle(question, result)
            return True
        purse = Purse(self._db, caller.budget, caller.period, day_of(now))
        most = worst_case(question.wordings[wording].prompt, question.model)
        leaving = self._later_phases(question) * (self._owed + self._under_way)
        if limit := purse.reserve(most, leaving):
            if self._under_way:
                return False  # They will give back what they do not use.
            caller.exhausted[question.phase] = Postponed(reason=_messages.exhausted(limit))
            self._settle(question, caller.exhausted[question.phase])
            return True
        self._under_way += 1
        attempt = _Attempt(question, wording, purse, most, now)
        Thread(target=self._call, args=[attempt], daemon=True).start()  # Ctrl-C need not wait.
        return True

    def _later_phases(self, question: Question) -> Spend:
        """Roughly what one case may still need. Without this, a budget would go on judging the
        whole batch, and the best posts would wait for their drafts."""
        phases, models = model_phases(self._workspace), self._workspace.section(Models)
        later = phases[phases.index(question.phase) + 1 :] if question.phase in phases else []
        likely = question.likely_tokens
        tokens = Tokens(2 * likely.input, 2 * likely.output)
        return sum((Spend.of(tokens, models.of(phase)) for phase in later), Spend())

    def _call(self, attempt: _Attempt) -> None:
        started = time.monotonic()
        try:
            reply = self._line.chat.complete(attempt.question.wordings[attempt.wording].prompt)
        except Exception as error:
            log.debug("a chat model crashed", exc_info=True)
            reply = Reply(Outcome.ERROR, f"its plugin crashed with {type(error).__name__}")
        self._replies.put((attempt, reply, time.monotonic() - started))

    def _finish(self, attempt: _Attempt, reply: Reply, seconds: float) -> None:
        question, line, content = attempt.question, self._line, None
        if reply.outcome is Outcome.ANSWERED:
            try:
                content = read_answer(question.phase, reply.text)
            except ValueError as error:
                reply = evolve(reply, outcome=Outcome.MALFORMED, text=str(error))
        with self._db.transaction():
            call_id = self._record(attempt, reply, seconds)
            if content is not None:
                _cache.remember(self._db, question, content, call_id)
        self._workspace.count(model_calls=1)
        self._under_way -= 1
        line.width = question.model.concurrency
        line.errors = line.errors + 1 if reply.outcome is Outcome.ERROR else 0

        reason = _messages.trouble(question.model, reply) if content is None else ""
        if content is not None:
            self._settle(question, Answer(content, call_id))
        elif reply.outcome is Outcome.TOO_LONG and attempt.wording + 1 < len(question.wordings):
            self._waiting.appendleft((question, attempt.wording + 1))
        elif (
            reply.outcome in (Outcome.DENIED, Outcome.UNAVAILABLE)
            or line.errors >= _ERRORS_IN_A_ROW
        ):
            fault = self._caller.fault or Postponed(reason=_messages.stopped(reason), fault=True)
            self._caller.fault = fault
            self._settle(question, fault)
        else:
            self._settle(question, Failed(reason=reason, details={"call": call_id}))

    def _settle(self, question: Question, result: Result) -> None:
        self._results[question.key] = result
        if isinstance(result, Answer):
            content = result.content
            self._owed += content.get("relevant", content.get("posture") != "abstain")

    def _record(self, attempt: _Attempt, reply: Reply, seconds: float) -> int:
        question, tokens = attempt.question, reply.tokens
        model, case, wording = question.model, question.case, question.wordings[attempt.wording]
        usd = None
        if tokens:
            attempt.purse.charge(Spend.of(tokens, model) + attempt.reserved * -1)
            usd = model.price.of(tokens) if model.price else 0.0 if tokens == Tokens() else None
        return int(
            self._db.insert(
                ModelCalls,
                scan_id=case and case.scan_id,
                post_key=case and case.post_key,
                project=question.project,
                phase=question.phase,
                plugin=model.plugin,
                model=model.name,
                template_sha256=question.template.sha256,
                prompt_sha256=digest(wording.prompt),
                trimmed=wording.trimmed,
                feedback=question.feedback,
                outcome=reply.outcome.value,
                input_tokens=tokens and tokens.input,
                cached_tokens=tokens and tokens.cached,
                output_tokens=tokens and tokens.output,
                usd=usd,
                price=model.price and unstructure(model.price),
                day=attempt.purse.day,
                started_at=attempt.started_at,
                seconds=seconds,
            )
        )
