"""Only `ModelAnswers` can hold anything that a post said, and it is erased with the post."""

from peewee import BigIntegerField, DoubleField, IntegerField, SchemaManager, TextField

from scout_core import Workspace
from scout_store_sql.api import Database, History, Id, Instant, Json, Schema, Table


class ModelCalls(History):
    """`Call` says what the columns mean."""

    id = Id()
    scan_id = BigIntegerField(null=True, index=True)
    post_key = BigIntegerField(null=True, index=True)
    project = TextField()
    phase = TextField()
    plugin = TextField()
    model = TextField()
    template_sha256 = TextField()
    prompt_sha256 = TextField()
    trimmed = IntegerField()
    feedback = TextField()
    outcome = TextField()
    input_tokens = IntegerField(null=True)
    cached_tokens = IntegerField(null=True)
    output_tokens = IntegerField(null=True)
    usd = DoubleField(null=True)
    price = Json(null=True)
    day = TextField()
    started_at = Instant(index=True)
    seconds = DoubleField()

    deletable_when = (
        "OLD.post_key IS NOT NULL AND NOT EXISTS "
        "(SELECT 1 FROM model_answers WHERE model_answers.post_key = OLD.post_key)"
    )


class PrunedModelCalls(Table):
    """What retention leaves of the calls that it removes: their sums, for each day."""

    id = Id()
    day = TextField(index=True)
    project = TextField()
    phase = TextField()
    model = TextField()
    outcome = TextField()
    calls = BigIntegerField()
    priced = BigIntegerField()
    """How many of the calls had a known cost."""
    input_tokens = BigIntegerField()
    cached_tokens = BigIntegerField()
    output_tokens = BigIntegerField()
    usd = DoubleField()


class PromptTemplates(History):
    """Each version of a prompt's file that a call has used."""

    sha256 = TextField(primary_key=True)
    text = TextField()


class ModelAnswers(Table):
    holds_post_text = True

    key = TextField(primary_key=True)
    call_id = BigIntegerField()
    post_key = BigIntegerField(null=True, index=True)
    text_sha256 = TextField(null=True, index=True)
    answer = Json()


class ModelSpending(Table):
    """What a scan or a day has used, with the most that its calls under way may yet use."""

    period = TextField(primary_key=True)
    calls = BigIntegerField()
    tokens = BigIntegerField()
    usd = DoubleField()


def schema(_: Workspace) -> Schema:
    tables = [ModelCalls, PrunedModelCalls, PromptTemplates, ModelAnswers, ModelSpending]
    return Schema(tables, upgrades=[_allow_pruning])


def _allow_pruning(db: Database) -> None:
    SchemaManager(PrunedModelCalls, db.connection).create_all(safe=False)
