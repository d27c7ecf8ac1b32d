"""One notifier's share of the outbox. No lock is held between `claim` and `record`."""

from datetime import datetime
from typing import Any
from uuid import uuid4

from attrs import asdict, evolve
from peewee import fn

from scout_core import Evaluation, Status, Workspace
from scout_digest.api import DigestSettings
from scout_store_sql.api import sql_store, tables

from ._notifier import DeliveryError
from ._schedule import LEASE, State
from ._settings import NotifierSettings
from ._tables import NotifyAlerts as Alerts
from ._tables import NotifyStates as States

Candidates, Projects = tables.Candidates, tables.Projects

_READ_A_PROJECT = 100


class Outbox:
    def __init__(self, workspace: Workspace, settings: NotifierSettings) -> None:
        self._workspace, self._settings = workspace, settings
        self._db = sql_store(workspace).db
        self._unsent = (Alerts.notifier == settings.name) & Alerts.sent_at.is_null()

    def state(self) -> State:
        row = self._db.first(States.select().where(States.name == self._settings.name))
        return State(**row._asdict()) if row else State(self._settings.name)

    def waiting(self) -> int:
        return self._db.count(Alerts.select().where(self._unsent))

    def claim(self, *, eager: bool) -> State | None:
        """Take the lease on the message that is due, if one is. Of many processes, one gets it."""
        if not self._is_due(self.state(), self._workspace.now(), eager):
            return None  # Nearly every tick ends here, without the write lock.
        with self._db.transaction():
            state, now = self.state(), self._workspace.now()
            if not self._is_due(state, now, eager):
                return None
            self._drop_what_no_longer_holds()
            if state.message and not self._has(self._carried_by(state)):
                state = evolve(state, message=None, error=state.error and "Its last attempt failed")
            if not state.message:
                state = self._gather(state, now)
            if state.message:
                state = evolve(state, tried_at=now, held_until=now + LEASE)
            self._save(state)
        return state if state.message else None

    def contents(self, claim: State) -> tuple[list[Evaluation], dict[str, int]]:
        """The latest evaluations of a message's best posts, and how many posts each project has."""
        db = self._db
        posts = (
            Alerts.select(Candidates.evaluation_id)
            .join(Candidates, on=Candidates.id == Alerts.candidate_id)
            .where(self._carried_by(claim), self._still_holds())
        )
        counts = posts.select(Candidates.project, fn.COUNT(Alerts.id).alias("posts"))
        best = posts.order_by(
            Candidates.status != Status.SURFACED.value, Candidates.score.desc(), Candidates.id
        ).limit(_READ_A_PROJECT)
        with db.snapshot():
            totals = dict(db.rows(counts.group_by(Candidates.project)))
            each = (best.where(Candidates.project == project) for project in sorted(totals))
            ids = [id for query in each for id in db.column(query)]
            return self._workspace.store.evaluations(ids), totals

    def record(self, claim: State, error: DeliveryError | None) -> None:
        """A success counts even if the lease has passed to another process. A failure does not."""
        with self._db.transaction():
            state, now = self.state(), self._workspace.now()
            if error is None and state.message == claim.message:
                self._db.execute(Alerts.update(sent_at=now).where(self._carried_by(claim)))
                self._save(state.sent(now))
            elif error and (state.message, state.held_until) == (claim.message, claim.held_until):
                self._save(state.failed(error, now))

    def resume(self) -> None:
        with self._db.transaction():
            self._save(self.state().mended())

    def _is_due(self, state: State, now: datetime, eager: bool) -> bool:
        if not state.may_try(self._settings, now, eager=eager):
            return False
        if state.message:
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

    def _still_holds(self) -> Any:
        """Since it was queued, a post may have been judged again, or its project removed."""
        return Candidates.status.in_([status.value for status in self._settings.statuses]) & (
            Candidates.project.in_(Projects.select(Projects.name).where(~Projects.archived))
        )

    def _drop_what_no_longer_holds(self) -> None:
        itself = Candidates.select().where(Candidates.id == Alerts.candidate_id)
        holds = fn.EXISTS(itself.where(self._still_holds()))
        self._db.execute(Alerts.delete().where(self._unsent, ~holds))

    def _carried_by(self, state: State) -> Any:
        return self._unsent & (Alerts.message == state.message)

    def _has(self, condition: Any) -> bool:
        return self._db.first(Alerts.select(Alerts.id).where(condition)) is not None

    def _save(self, state: State) -> None:
        self._db.execute(States.delete().where(States.name == state.name))
        self._db.insert(States, **asdict(state))
