"""A correction may quote a post, so a candidate's words are kept apart from its history."""

from collections.abc import Iterable
from typing import Any

from peewee import BigIntegerField, BooleanField, IntegerField, TextField, fn

from scout_core import Workspace
from scout_store_sql.api import History, Id, Instant, Json, Schema, Table, sql_store


class CanonicalCandidates(History):
    id = Id()
    project = TextField()
    origin = TextField()
    evaluation_id = BigIntegerField(null=True)
    """This evaluation's draft was corrected."""
    words_sha256 = TextField(index=True)
    proposed_by = TextField()
    proposed_at = Instant()


class CanonicalTexts(Table):
    holds_post_text = True

    candidate_id = BigIntegerField(primary_key=True)
    evaluation_id = BigIntegerField(null=True, index=True)
    claim = Json()
    reason = TextField(default="")
    """It was given with the last verdict."""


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
    """This is false for a change that took the claim out again."""
    revision_before = TextField()
    revision = TextField()
    version = TextField()
    motion_id = TextField(null=True)
    """This motion allowed the change, if no person had approved it."""
    at = Instant()


def schema(_: Workspace) -> Schema:
    return Schema([CanonicalCandidates, CanonicalTexts, CanonicalVerdicts, CanonicalChanges])


class CanonicalRenames(Table):
    """The present name of a candidate's project, where that has been renamed."""

    candidate_id = BigIntegerField(primary_key=True)
    project = TextField()


def renames_schema(_: Workspace) -> Schema:
    return Schema([CanonicalRenames])


PROJECT = fn.COALESCE(
    CanonicalRenames.select(CanonicalRenames.project).where(
        CanonicalRenames.candidate_id == CanonicalCandidates.id
    ),
    CanonicalCandidates.project,
)
"""A candidate's project as it is now named, for a query on `CanonicalCandidates`."""


def belongs_to(project: str) -> Any:
    return PROJECT.in_([project])


def rename(workspace: Workspace, old: str, new: str) -> None:
    db, table = sql_store(workspace).db, CanonicalRenames
    ids = db.column(CanonicalCandidates.select(CanonicalCandidates.id).where(belongs_to(old)))
    db.execute_in(table.delete(), table.candidate_id, ids)
    db.insert_many(table, [{"candidate_id": id, "project": new} for id in ids])


def erase(workspace: Workspace, evaluation_ids: Iterable[int]) -> None:
    """Words that are in the dossier are no longer the post's, and may still need a verdict."""
    db, texts = sql_store(workspace).db, CanonicalTexts
    ids, added = list(evaluation_ids), CanonicalChanges.select(CanonicalChanges.candidate_id)
    db.execute_in(texts.delete().where(texts.candidate_id.not_in(added)), texts.evaluation_id, ids)
    db.execute_in(texts.update(reason=""), texts.evaluation_id, ids)
