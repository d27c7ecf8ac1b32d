"""Gets a batch of questions answered: from the cache, or by concurrent, budgeted calls.

Only the requests run in other threads. Budgets are reserved here, in the order of the questions,
so that which of them a small budget pays for does not depend on a race.
"""

import time
from collections import Counter, deque
from collections.abc import Sequence
from datetime import datetime
from math import inf
from queue import SimpleQueue
from threading import Thread

from attrs import define, evolve, field, frozen

from scout_chat.api import ChatModel, Models, ModelSettings, Outcome, Reply, Tokens
from scout_core import Failed, Postponed, Workspace, log, unstructure
from scout_store_sql.api import sql_store

from . import _cache, _messages
from ._answers import read_answer
from ._budget import BudgetAccount, Spend, day_of, scan_period, worst_case
from ._questions import Answer, Question, digest, has_material
from ._settings import Budget, model_phases
from ._tables import ModelCalls, PromptTemplates
from ._templates import Template

type Result = Answer | Failed | Postponed

_FAULTS = (Outcome.DENIED, Outcome.UNAVAILABLE)
_MOST_IN_A_ROW = {Outcome.ERROR: 20, Outcome.MALFORMED: 20, Outcome.CUT_OFF: 5}
_SECONDS_BETWEEN_LINES = 15


@define
class ModelConnection:
    """Holds one model's client, and how its calls have gone."""

    chat: ChatModel
    concurrency: int = 1
    """The first call goes alone: a bad key then costs one request, and a good one warms the
    provider's cache for the rest."""
    in_a_row: Counter[Outcome] = field(factory=Counter)
    """The outcomes of the calls since the last good answer."""


@define
class Session:
    """A session lasts for one scan, or for one command that is not a scan."""

    scan_id: int | None = None
    connections: dict[ModelSettings, ModelConnection] = field(factory=dict)
    fault: Postponed | None = None
    """This says why no more calls are made."""
    exhausted: dict[str, Postponed] = field(factory=dict)
    """This says, for a phase, why its budget allows no more calls."""
    period: str = field(init=False)
    """Its spending is stored under this name."""

    def __attrs_post_init__(self) -> None:
        self.period = scan_period(self.scan_id)


@frozen
class _Attempt:
    question: Question
    wording: int
    account: BudgetAccount
    reserved: Spend
    started_at: datetime


class CallBatch:
    def __init__(
        self, workspace: Workspace, session: Session, connection: ModelConnection, drafts_ahead: int
    ) -> None:
        self._workspace = workspace
        self._session = session
        self._connection = connection
        self._store = sql_store(workspace)
        self._db = self._store.db
        self._budget = workspace.section(Budget)
        self._drafts_ahead = drafts_ahead
        self._waiting: deque[tuple[Question, int]] = deque()
        self._under_way = 0
        self._replies = SimpleQueue[tuple[_Attempt, Reply, float]]()
        self._results: dict[str, Result] = {}

    def run(self, questions: Sequence[Question]) -> dict[str, Result]:
        for template in {question.template for question in questions}:
            self._keep(template)
        self._waiting.extend((question, 0) for question in questions)
        shown_at = time.monotonic()
        while self._waiting or self._under_way:
            has_room = self._under_way < self._connection.concurrency
            if self._waiting and has_room and self._begin(*self._waiting[0]):
                self._waiting.popleft()
                continue
            self._finish(*self._replies.get())
            if time.monotonic() - shown_at > _SECONDS_BETWEEN_LINES:
                shown_at, done = time.monotonic(), f"{len(self._results)} of {len(questions)}"
                log.info("Asking the model (%s): %s", questions[0].phase, done)
        return self._results

    def _keep(self, template: Template) -> None:
        query = PromptTemplates.select().where(PromptTemplates.sha256 == template.sha256)
        with self._db.transaction():
            if not self._db.count(query):
                self._db.insert(PromptTemplates, sha256=template.sha256, text=template.text)

    def _begin(self, question: Question, wording: int) -> bool:
        """Settle a question or start its call, or return False if it must wait for others."""
        session, now = self._session, self._workspace.now()
        stopped = session.fault or session.exhausted.get(question.phase)
        known = _cache.recall(self._db, question) or _cache.recall_cut_off(self._db, question)
        if result := known or stopped:
            self._settle(question, result)
            return True
        account = BudgetAccount(self._db, self._budget, session.period, day_of(now))
        most = worst_case(question.wordings[wording].prompt, question.model)
        leaving = self._later_phases(question) * (self._drafts_ahead + self._under_way)
        if limit := account.reserve(most, leaving):
            if self._under_way:
                return False  # They will give back what they do not use.
            session.exhausted[question.phase] = Postponed(reason=_messages.exhausted(limit))
            self._settle(question, session.exhausted[question.phase])
            return True
        self._under_way += 1
        attempt = _Attempt(question, wording, account, most, now)
        Thread(target=self._call, args=[attempt], daemon=True).start()  # Ctrl-C need not wait.
        return True

    def _later_phases(self, question: Question) -> Spend:
        """Estimate what one case may still need. Without this, a budget would go on judging the
        whole batch, and the best posts would wait for their drafts."""
        phases, models = model_phases(self._workspace), self._workspace.section(Models)
        later = phases[phases.index(question.phase) + 1 :] if question.phase in phases else []
        likely = question.likely_tokens
        tokens = Tokens(2 * likely.input, 2 * likely.output)
        return sum((Spend.of(tokens, models.of(phase)) for phase in later), Spend())

    def _call(self, attempt: _Attempt) -> None:
        started = time.monotonic()
        try:
            reply = self._connection.chat.complete(
                attempt.question.wordings[attempt.wording].prompt
            )
        except Exception as error:
            log.debug("a chat model crashed", exc_info=True)
            reply = Reply(Outcome.ERROR, f"its plugin crashed with {type(error).__name__}")
        self._replies.put((attempt, reply, time.monotonic() - started))

    def _finish(self, attempt: _Attempt, reply: Reply, seconds: float) -> None:
        question, connection, content = attempt.question, self._connection, None
        if reply.outcome is Outcome.ANSWERED:
            try:
                content = read_answer(question.phase, reply.text)
            except ValueError as error:
                reply = evolve(reply, outcome=Outcome.MALFORMED, text=str(error))
        with self._db.transaction():
            call_id = self._record(attempt, reply, seconds)
            if content is not None:
                _cache.remember(self._store, question, content, call_id)
            elif _used_every_token(reply, question.model):
                _cache.remember_cut_off(self._store, question, call_id)
        self._workspace.count(model_calls=1)
        self._under_way -= 1
        connection.concurrency = question.model.concurrency
        if content is not None:
            connection.in_a_row.clear()
        connection.in_a_row[reply.outcome] += 1
        is_hopeless = connection.in_a_row[reply.outcome] >= _MOST_IN_A_ROW.get(reply.outcome, inf)

        if content is not None:
            self._settle(question, Answer(content, call_id))
        elif reply.outcome is Outcome.TOO_LONG and attempt.wording + 1 < len(question.wordings):
            self._waiting.appendleft((question, attempt.wording + 1))
        elif reply.outcome in _FAULTS or is_hopeless:
            fault = Postponed(reason=_messages.stopped(question.model, reply), fault=True)
            self._session.fault = self._session.fault or fault
            self._settle(question, self._session.fault)
        else:
            reason = _messages.trouble(question.model, reply)
            self._settle(question, Failed(reason=reason, details={"call": call_id}))

    def _settle(self, question: Question, result: Result) -> None:
        self._results[question.key] = result
        if isinstance(result, Answer) and question.case and has_material(question.case):
            content = result.content
            goes_on = content.get("relevant") or content.get("posture", "abstain") != "abstain"
            self._drafts_ahead += goes_on

    def _record(self, attempt: _Attempt, reply: Reply, seconds: float) -> int:
        question, tokens = attempt.question, reply.tokens
        model, case, wording = question.model, question.case, question.wordings[attempt.wording]
        usd = None
        if tokens:
            attempt.account.charge(Spend.of(tokens, model) + attempt.reserved * -1)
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
                day=attempt.account.day,
                started_at=attempt.started_at,
                seconds=seconds,
            )
        )


def _used_every_token(reply: Reply, model: ModelSettings) -> bool:
    """An answer that is cut off sooner met the server's own limit, which may yet be raised."""
    used = reply.tokens.output if reply.tokens else 0
    return reply.outcome is Outcome.CUT_OFF and used >= 0.9 * model.max_output_tokens
