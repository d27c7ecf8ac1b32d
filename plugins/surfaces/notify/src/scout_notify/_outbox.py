"""Manages one notifier's queue. No lock is held between `claim` and `record`."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from itertools import batched
from typing import Any
from uuid import uuid4

from attrs import asdict, evolve

from scout_core import Row, Status, Workspace
from scout_digest.api import DigestSettings
from scout_store_sql.api import sql_store

from ._bursts import BurstQueue
from ._notifier import DeliveryError
from ._schedule import LEASE, State
from ._settings import NotifierSettings
from ._tables import NotifyAlerts as Alerts
from ._tables import NotifyStates as States

_SHOWN_A_PROJECT = 100
_READ_AT_ONCE = 500


class Outbox:
    def __init__(self, workspace: Workspace, settings: NotifierSettings) -> None:
        self._workspace, self._settings = workspace, settings
        self._db = sql_store(workspace).db
        self._unsent = (Alerts.notifier == settings.name) & Alerts.sent_at.is_null()
        self.bursts = BurstQueue(workspace, settings.name)

    def state(self) -> State:
        row = self._db.first(States.select().where(States.name == self._settings.name))
        return State(**row._asdict()) if row else State(self._settings.name)

    def waiting(self) -> int:
        return self._db.count(Alerts.select().where(self._unsent)) + self.bursts.posts()

    def claim(self, *, eager: bool) -> State | None:
        """Take the lease on the message that is due, if one is. Of many processes, one gets it."""
        if not self._is_due(self.state(), self._workspace.now(), eager):
            return None  # Nearly every tick ends here, without the write lock.
        with self._db.transaction():
            state, now = self.state(), self._workspace.now()
            if not self._is_due(state, now, eager):
                return None
            self._drop_what_no_longer_holds()
            bursts = self.bursts.messages()
            if state.message not in (None, *bursts) and not self._has(self._carried_by(state)):
                state = evolve(state, message=None, error=state.error and "Its last attempt failed")
            if not state.message:
                state = evolve(state, message=bursts[0]) if bursts else self._gather(state, now)
            if state.message:
                state = evolve(state, tried_at=now, held_until=now + LEASE)
            self._save(state)
        return state if state.message else None

    def contents(self, claim: State) -> tuple[list[Row], dict[str, int]]:
        """Return the rows of a message's best posts, and how many posts each project has."""
        totals, best = Counter[str](), dict[str, list[Row]]()
        for row in self.bursts.rows(claim.message) or self._rows(self._carried_by(claim)):
            project = row.evaluation.project
            totals[project] += 1
            best[project] = sorted([*best.get(project, ()), row], key=_rank)[:_SHOWN_A_PROJECT]
        return [row for project in sorted(best) for row in best[project]], totals

    def record(self, claim: State, error: DeliveryError | None) -> None:
        """A success counts even if the lease has passed to another process. A failure does not."""
        with self._db.transaction():
            state, now = self.state(), self._workspace.now()
            if error is None and state.message == claim.message:
                self._db.execute(Alerts.update(sent_at=now).where(self._carried_by(claim)))
                self.bursts.sent(claim.message)
                self._save(state.sent(now))
            elif error and (state.message, state.held_until) == (claim.message, claim.held_until):
                self._save(state.failed(error, now))

    def resume(self) -> None:
        with self._db.transaction():
            self._save(self.state().without_error())

    def _is_due(self, state: State, now: datetime, eager: bool) -> bool:
        if not state.may_try(self._settings, now, eager=eager):
            return False
        if state.message or self.bursts.posts():
            return True
        if self._settings.hour is None:
            return self._has(self._unsent)
        return state.gathered_at is None or self._may_gather(state, now)

    def _may_gather(self, state: State, now: datetime) -> bool:
        hour, zone = self._settings.hour, self._workspace.section(DigestSettings).zone
        return hour is None or state.hour_has_come(hour, zone, now)

    def _gather(self, state: State, now: datetime) -> State:
        if not (self._may_gather(state, now) and self._has(self._unsent)):
            return evolve(state, gathered_at=now)
        message = f"msg_{uuid4().hex}"
        self._db.execute(Alerts.update(message=message).where(self._unsent))
        return evolve(state, message=message, gathered_at=now)

    def _rows(self, alerts: Any) -> Iterator[Row]:
        """Yield the latest rows of those alerts that should still be sent.

        Since an alert was queued, its post may have been judged again, graded, marked done or
        muted, and its project may have been removed.
        """
        store, reader = sql_store(self._workspace), self._workspace.reader
        projects = store.dossiers()
        ids = self._db.column(Alerts.select(Alerts.candidate_id).where(alerts))
        for some in batched(ids, _READ_AT_ONCE):
            latest = [c.evaluation_id for c in store.candidates(some) if c.evaluation_id]
            for row in reader.rows(store.evaluations(latest)):
                if row.evaluation.project in projects and self._holds(row):
                    yield row

    def _holds(self, row: Row) -> bool:
        has_no_reply = row.draft_failed and not row.correction
        return (
            row.is_open
            and row.evaluation.status in self._settings.statuses
            and not (self._settings.drafts_only and has_no_reply)
        )

    def _drop_what_no_longer_holds(self) -> None:
        stale = set(self._db.column(Alerts.select(Alerts.candidate_id).where(self._unsent)))
        stale -= {row.evaluation.candidate_id for row in self._rows(self._unsent)}
        self._db.execute_in(Alerts.delete().where(self._unsent), Alerts.candidate_id, stale)

    def _carried_by(self, state: State) -> Any:
        return self._unsent & (Alerts.message == state.message)

    def _has(self, condition: Any) -> bool:
        return self._db.first(Alerts.select(Alerts.id).where(condition)) is not None

    def _save(self, state: State) -> None:
        self._db.execute(States.delete().where(States.name == state.name))
        self._db.insert(States, **asdict(state))


def _rank(row: Row) -> tuple[bool, float, int]:
    evaluation = row.evaluation
    return evaluation.status is not Status.SURFACED, -evaluation.score, evaluation.candidate_id
