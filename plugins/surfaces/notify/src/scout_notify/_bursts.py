"""Queues bursts of reports. Each burst is one message, and is sent before other alerts."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any
from uuid import uuid4

from attrs import evolve

from scout_core import Evaluation, Row, Status, Workspace
from scout_store_sql.api import sql_store

from ._settings import NotifierSettings, notifiers, wanted_labels
from ._tables import NotifyBursts as Bursts


def queue_burst(workspace: Workspace, reports: Sequence[Evaluation]) -> None:
    """Have each notifier that serves their project send these reports of one problem, together.

    They are sent whether or not they have been sent singly, and a daily notifier does not wait.
    """
    now, rows = workspace.now(), list[dict[str, Any]]()
    for settings in notifiers(workspace):
        if _wants_burst(settings, reports[0].project):
            shared = {"notifier": settings.name, "message": f"msg_{uuid4().hex}", "queued_at": now}
            rows += (
                {**shared, "candidate_id": each.candidate_id, "post_key": each.post_key}
                for each in reports
            )
    sql_store(workspace).db.insert_many(Bursts, rows)


def _wants_burst(settings: NotifierSettings, project: str) -> bool:
    intents = wanted_labels(settings).get("intent", ("problem",))
    serves = not settings.projects or project in settings.projects
    return settings.bursts and serves and "problem" in intents


class BurstQueue:
    """Holds one notifier's bursts. Their rows are deleted once they are sent."""

    def __init__(self, workspace: Workspace, notifier: str) -> None:
        self._workspace, self._db = workspace, sql_store(workspace).db
        self._own = Bursts.select().where(Bursts.notifier == notifier).order_by(Bursts.id)

    def messages(self) -> list[str]:
        """Return the ids of the bursts that are waiting, oldest first."""
        return list(dict.fromkeys(row.message for row in self._db.rows(self._own)))

    def posts(self) -> int:
        return self._db.count(self._own)

    def queued_at(self, message: str | None) -> datetime | None:
        """Return when the message was queued, or None if it is not a waiting burst."""
        row = self._db.first(self._own.where(Bursts.message == message))
        return row.queued_at if row else None

    def rows(self, message: str | None) -> list[Row]:
        """Return the burst's reports that are still open."""
        store = self._workspace.store
        ids = [
            row.candidate_id for row in self._db.rows(self._own.where(Bursts.message == message))
        ]
        latest = [each.evaluation_id for each in store.candidates(ids) if each.evaluation_id]
        shown = [_without_held_draft(each) for each in store.evaluations(latest)]
        return [row for row in self._workspace.reader.rows(shown) if row.is_open]

    def sent(self, message: str | None) -> None:
        self._db.execute(Bursts.delete().where(Bursts.message == message))


def _without_held_draft(evaluation: Evaluation) -> Evaluation:
    """No notifier may show a draft that has not been approved."""
    held = evaluation.status in (Status.PENDING, Status.DECLINED)
    return evolve(evaluation, status=Status.ABSTAINED, draft=None) if held else evaluation
