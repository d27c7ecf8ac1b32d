"""Validated answers, and calls that ran out of tokens, kept so that none is paid for twice."""

from typing import Any

from scout_chat.api import Outcome, Reply
from scout_core import Case, Erasure, Failed, Workspace, sha256
from scout_store_sql.api import Database, SqlStore, sql_store

from . import _messages
from ._questions import Answer, Question
from ._tables import ModelAnswers


def recall(db: Database, question: Question) -> Answer | None:
    query = ModelAnswers.select(ModelAnswers.answer, ModelAnswers.call_id)
    row = db.first(query.where(ModelAnswers.key == question.key))
    return Answer(row.answer, row.call_id, reused=True) if row else None


def recall_cut_off(db: Database, question: Question) -> Failed | None:
    query = ModelAnswers.select(ModelAnswers.call_id)
    if not (row := db.first(query.where(ModelAnswers.key == _cut_off_key(question)))):
        return None
    reason = _messages.trouble(question.model, Reply(Outcome.CUT_OFF))
    return Failed(reason=reason, details={"call": row.call_id})


def remember(store: SqlStore, question: Question, content: Any, call_id: int) -> None:
    _keep(store, question, question.key, content, call_id)


def remember_cut_off(store: SqlStore, question: Question, call_id: int) -> None:
    """The question is not asked again until its model, effort or limit changes."""
    _keep(store, question, _cut_off_key(question), {}, call_id)


def _cut_off_key(question: Question) -> str:
    return sha256(f"{question.key} cut off at {question.model.max_output_tokens}")


def _keep(store: SqlStore, question: Question, key: str, content: Any, call_id: int) -> None:
    if (case := question.case) and _was_erased(store, case):
        return
    query = ModelAnswers.insert(
        key=key,
        call_id=call_id,
        post_key=case and case.post_key,
        text_sha256=case and sha256(case.post.text),
        answer=content,
    )
    store.db.execute(query.on_conflict_ignore())


def _was_erased(store: SqlStore, case: Case) -> bool:
    """Whether the post, or its parent, was erased while the model was reading it."""
    return case.post_key is not None and not store.has_text(case.post_key, case.post)


def erase(workspace: Workspace, erasure: Erasure) -> None:
    db, delete = sql_store(workspace).db, ModelAnswers.delete()
    db.execute_in(delete, ModelAnswers.post_key, erasure.post_keys + erasure.reply_keys)
    db.execute_in(delete, ModelAnswers.text_sha256, erasure.text_hashes)
