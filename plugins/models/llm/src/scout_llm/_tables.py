"""Only `ModelAnswers` can hold anything that a post said, and it is erased with the post."""

from peewee import BigIntegerField, DoubleField, IntegerField, TextField

from scout_core import Workspace
from scout_store_sql.api import History, Id, Instant, Json, Schema, Table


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
    return Schema([ModelCalls, PromptTemplates, ModelAnswers, ModelSpending])
