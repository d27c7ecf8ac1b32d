"""A correction may quote a post, so a candidate's words are kept apart from its history."""

from collections.abc import Iterable

from peewee import BigIntegerField, BooleanField, IntegerField, TextField

from scout_core import Workspace
from scout_store_sql.api import History, Id, Instant, Json, Schema, Table, sql_store


class CanonicalCandidates(History):
    id = Id()
    project = TextField()
    origin = TextField()
    evaluation_id = BigIntegerField(null=True)
    """The one whose draft was corrected."""
    words_sha256 = TextField(index=True)
    proposed_by = TextField()
    proposed_at = Instant()


class CanonicalTexts(Table):
    candidate_id = BigIntegerField(primary_key=True)
    evaluation_id = BigIntegerField(null=True, index=True)
    claim = Json()
    reason = TextField(default="")
    """Given with the last verdict."""


class CanonicalVerdicts(History):
    id = Id()
    candidate_id = BigIntegerField(index=True)
    evaluator = TextField()
    passed = BooleanField()
    reason_codes = Json()
    actor = TextField()
    dossier_revision = TextField()
    declaration_version = IntegerField()
    at = Instant()


class CanonicalChanges(History):
    id = Id()
    candidate_id = BigIntegerField(index=True)
    added = BooleanField()
    """Or else taken out again."""
    revision_before = TextField()
    revision = TextField()
    version = TextField()
    motion_id = TextField(null=True)
    """The motion on whose strength it was made, if no person had approved it."""
    at = Instant()


def schema(_: Workspace) -> Schema:
    return Schema([CanonicalCandidates, CanonicalTexts, CanonicalVerdicts, CanonicalChanges])


def erase(workspace: Workspace, evaluation_ids: Iterable[int]) -> None:
    """Words that are in the dossier are no longer the post's, and may still need a verdict."""
    db, texts = sql_store(workspace).db, CanonicalTexts
    ids, added = list(evaluation_ids), CanonicalChanges.select(CanonicalChanges.candidate_id)
    db.execute_in(texts.delete().where(texts.candidate_id.not_in(added)), texts.evaluation_id, ids)
    db.execute_in(texts.update(reason=""), texts.evaluation_id, ids)
