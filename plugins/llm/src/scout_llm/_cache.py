"""Validated answers, kept so that none is paid for twice."""

from typing import Any

from scout_core import Case, Erasure, Workspace, sha256
from scout_store_sql.api import Database, sql_store, tables

from ._questions import Answer, Question
from ._tables import ModelAnswers


def recall(db: Database, question: Question) -> Answer | None:
    query = ModelAnswers.select(ModelAnswers.answer, ModelAnswers.call_id)
    row = db.first(query.where(ModelAnswers.key == question.key))
    return Answer(row.answer, row.call_id, reused=True) if row else None


def remember(db: Database, question: Question, content: Any, call_id: int) -> None:
    if (case := question.case) and _was_erased(db, case):
        return
    query = ModelAnswers.insert(
        key=question.key,
        call_id=call_id,
        post_key=case and case.post_key,
        text_sha256=case and sha256(case.post.text),
        answer=content,
    )
    db.execute(query.on_conflict_ignore())


def _was_erased(db: Database, case: Case) -> bool:
    """Whether the post, or its parent, was erased while the model was reading it."""
    if case.post_key is None:
        return False
    revisions = tables.PostRevisions
    query = revisions.select(revisions.text, revisions.parent_text)
    stored = db.rows(query.where(revisions.post_key == case.post_key))
    return (case.post.text, case.post.parent_text) not in stored


def erase(workspace: Workspace, erasure: Erasure) -> None:
    db, delete = sql_store(workspace).db, ModelAnswers.delete()
    db.execute_in(delete, ModelAnswers.post_key, erasure.post_keys + erasure.reply_keys)
    db.execute_in(delete, ModelAnswers.text_sha256, erasure.text_hashes)
