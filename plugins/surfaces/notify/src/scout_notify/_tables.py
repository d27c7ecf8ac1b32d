"""Defines the outbox. It holds only references, so each attempt composes its message again."""

from peewee import BigIntegerField, BooleanField, IntegerField, TextField

from scout_core import Workspace
from scout_store_sql.api import Id, Instant, Schema, Table


class NotifyAlerts(Table):
    """Each post, project and notifier has one row. It is kept, so that no alert is sent twice."""

    id = Id()
    candidate_id = BigIntegerField()
    notifier = TextField()
    post_key = BigIntegerField(index=True)
    message = TextField(null=True)
    """This names the message that carries the alert, and is fixed before the first attempt."""
    sent_at = Instant(null=True)

    holds_post_text = True  # A service that refuses a message may quote it.

    class Meta:
        indexes = ((("candidate_id", "notifier"), True),)


NotifyAlerts.add_index(
    NotifyAlerts.notifier, NotifyAlerts.message, where=NotifyAlerts.sent_at.is_null()
)


class NotifyBursts(Table):
    """Each report in a burst has one row for each notifier that has yet to send the burst."""

    id = Id()
    candidate_id = BigIntegerField()
    notifier = TextField()
    post_key = BigIntegerField()
    message = TextField()
    queued_at = Instant()

    holds_post_text = True


class NotifyStates(Table):
    """Stores each notifier's `State`."""

    name = TextField(primary_key=True)
    message = TextField(null=True)
    gathered_at = Instant(null=True)
    tried_at = Instant(null=True)
    held_until = Instant(null=True)
    sent_at = Instant(null=True)
    failures = IntegerField()
    error = TextField()
    stopped = BooleanField()


def schema(_: Workspace) -> Schema:
    return Schema([NotifyAlerts, NotifyStates])


def burst_schema(_: Workspace) -> Schema:
    return Schema([NotifyBursts])
