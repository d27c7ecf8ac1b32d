"""paa-runtime's `EventStore`, over Scout's store."""

from contextlib import AbstractContextManager
from datetime import datetime, timedelta
from typing import Any
from uuid import NAMESPACE_URL, uuid5

from paa_runtime import CURRENT_EVENT_SCHEMA, AutonomyEvent

from scout_core import Workspace, canonical_json
from scout_store_sql.api import Instant, sql_store

from ._tables import AutonomyEvents as Events


def stamp(moment: datetime) -> str:
    return str(Instant().db_value(moment))


class EventLog:
    """Shares Scout's transactions, and gives each event its own time and ids.

    The runtime orders events by time, so each is stamped later than the last, whatever the clock
    says. Ids are derived from the event and the one before it, so a run can be reproduced.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._db = sql_store(workspace).db
        self._now = workspace.now
        self._motion_ids: dict[str, str] = {}
        """This maps each random id that the runtime drew to the derived one that is stored."""

    def transaction(self) -> AbstractContextManager[None]:
        """This is a savepoint if one of Scout's transactions is already open."""
        return self._db.transaction()

    begin_immediate = transaction

    def insert_autonomy_event(self, *, event_id: str, created_at: str, **fields: Any) -> None:
        if not self._db.connection.in_transaction():
            raise RuntimeError("an autonomy event can only be inserted in a transaction")
        moment, drawn = self._now(), fields.pop("motion_id")
        if last := self._db.first(Events.select().order_by(Events.sequence.desc())):
            just_after = datetime.fromisoformat(last.created_at) + timedelta(microseconds=1)
            moment = max(moment, just_after)
        row = {"event_schema": CURRENT_EVENT_SCHEMA, "created_at": stamp(moment), **fields}
        id = uuid5(NAMESPACE_URL, canonical_json([last and last.id, row]))
        if row["event"] == "motion_proposed":
            self._motion_ids[drawn] = str(uuid5(id, "motion"))
        motion_id = self._motion_ids.get(drawn, drawn)
        self._db.insert_many(Events, [{**row, "id": str(id), "motion_id": motion_id}])

    def get_autonomy_events(self, *, task: str | None = None) -> list[AutonomyEvent]:
        return self._read(Events.task == task) if task else self._read()

    def get_autonomy_events_for_motion(self, motion_id: str) -> list[AutonomyEvent]:
        return self._read(Events.motion_id == self._motion_ids.get(motion_id, motion_id))

    def get_latest_position_changed_event(
        self, *, task: str, declaration_version: int, scope: str | None
    ) -> AutonomyEvent | None:
        changes = self._changes(task, declaration_version, scope)
        return changes[-1] if changes else None

    def get_position_changed_event_before(
        self,
        *,
        task: str,
        declaration_version: int,
        scope: str | None,
        created_at: str,
        event_id: str,
    ) -> AutonomyEvent | None:
        changes = reversed(self._changes(task, declaration_version, scope))
        return next((e for e in changes if (e.created_at, e.id) < (created_at, event_id)), None)

    def _changes(self, task: str, version: int, scope: str | None) -> list[AutonomyEvent]:
        return self._read(
            Events.event == "position_changed",
            Events.task == task,
            Events.declaration_version == version,
            Events.scope == scope,  # peewee spells None as IS NULL.
        )

    def _read(self, *conditions: Any) -> list[AutonomyEvent]:
        query = Events.select().order_by(Events.sequence)
        rows = self._db.rows(query.where(*conditions) if conditions else query)
        return [AutonomyEvent(*row[1:]) for row in rows]
