"""Everything here is append-only, and none of it holds text from a post."""

from peewee import BigIntegerField, BlobField, BooleanField, IntegerField, TextField

from scout_core import Workspace
from scout_store_sql.api import History, Id, Instant, Json, Schema

from ._records import INBOUND


class PaaDeclarations(History):
    """A task's last row is the declaration in force, on every machine."""

    id = Id()
    task = TextField()
    content = Json()
    adopted_at = Instant()
    after_event = BigIntegerField()

    governs_scans_when = f"""content LIKE '%"deployment":"active"%' AND id = (
        SELECT MAX(id) FROM paa_declarations WHERE task = '{INBOUND}')"""


class AutonomyEvents(History):
    sequence = Id()
    event_schema = TextField()
    id = TextField(unique=True)
    motion_id = TextField()
    task = TextField()
    declaration_version = IntegerField()
    scope = TextField(null=True)
    event = TextField()
    from_position = TextField()
    to_position = TextField()
    evidence_ref = TextField()
    evidence_sha256 = TextField()
    actor = TextField()
    reason = TextField()
    created_at = TextField()

    class Meta:
        indexes = ((("motion_id", "event"), True),)


class PaaEvidence(History):
    id = Id()
    sha256 = TextField(unique=True)
    content = BlobField()


class PaaSetups(History):
    """The evaluators, models and prompts for which a motion granted autonomy."""

    id = Id()
    motion_id = TextField(index=True)
    project = TextField()
    part = TextField()
    value = TextField()


class PaaUnattended(History):
    """The drafts that surfaced with no approval, on the strength of a motion."""

    id = Id()
    evaluation_id = BigIntegerField(unique=True)
    motion_id = TextField(index=True)
    sampled = BooleanField()


class PaaReviews(History):
    id = Id()
    evaluation_id = BigIntegerField(index=True)
    passed = BooleanField()
    actor = TextField()
    at = Instant()


def schema(_: Workspace) -> Schema:
    return Schema(
        [PaaDeclarations, AutonomyEvents, PaaEvidence, PaaSetups, PaaUnattended, PaaReviews]
    )


class PaaApprovedTexts(History):
    """The hash of the reply that each approval was given for: a draft, or its correction."""

    id = Id()
    review_id = BigIntegerField()
    evaluation_id = BigIntegerField(index=True)
    text_sha256 = TextField()


def approvals_schema(_: Workspace) -> Schema:
    return Schema([PaaApprovedTexts])
