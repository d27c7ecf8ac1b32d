"""The outbox. It holds references only: a message is written afresh for each attempt."""

from peewee import BigIntegerField, BooleanField, IntegerField, TextField

from scout_core import Workspace
from scout_store_sql.api import Id, Instant, Schema, Table


class NotifyAlerts(Table):
    """One row for each post, project and notifier. It stays once sent, so that none goes twice."""

    id = Id()
    candidate_id = BigIntegerField()
    notifier = TextField()
    post_key = BigIntegerField(index=True)
    message = TextField(null=True)
    """The id of the message that carries it, fixed before the first attempt."""
    sent_at = Instant(null=True)

    class Meta:
        indexes = ((("candidate_id", "notifier"), True),)


NotifyAlerts.add_index(
    NotifyAlerts.notifier, NotifyAlerts.message, where=NotifyAlerts.sent_at.is_null()
)


class NotifyStates(Table):
    """A `State` for each notifier."""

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
