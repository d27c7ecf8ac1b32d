"""Keeps each candidate's labels, and an operator's corrections to them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

from scout_core import Label

from ._database import Database
from ._tables import Candidates, Labels


def save(db: Database, labels: Mapping[int, Sequence[Label]]) -> None:
    query = Candidates.select(Candidates.id, Candidates.relevant, Candidates.score)
    listed = db.rows_in(query.where(Candidates.status.is_null(False)), Candidates.id, labels)
    stored = {
        (row.candidate_id, row.name): row
        for row in db.rows_in(Labels.select(), Labels.candidate_id, labels)
    }
    added, changed = [], []
    for id, relevant, score in listed:
        for label in labels[id]:
            given = {"value": label.value, "given": label.value, "given_by": label.by}
            if row := stored.get((id, label.name)):
                if (row.given, row.given_by) != (label.value, label.by):
                    corrected = {"value": row.value} if row.corrected_at else {}
                    changed.append({"id": row.id, **given, **corrected})
            elif label.value is not None:
                place = {"candidate_id": id, "relevant": relevant, "score": score}
                added.append({"name": label.name, **given, **place})
    db.insert_many(Labels, added)
    db.update_many(Labels, changed)


def correct(db: Database, candidate_id: int, name: str, value: str | None, now: datetime) -> None:
    row = Labels.insert(candidate_id=candidate_id, name=name, relevant=False, score=0)
    db.execute(row.on_conflict_ignore())
    if value is None:
        change = Labels.update(value=Labels.given, corrected_at=None)
    else:
        change = Labels.update(value=value, corrected_at=now)
    db.execute(change.where(Labels.candidate_id == candidate_id, Labels.name == name))
    follow_candidates(db, [candidate_id])


def follow_candidates(db: Database, ids: Collection[int]) -> None:
    """Bring the labels' copies of these candidates' relevance and score up to date."""
    if ids:
        own = Candidates.select().where(Candidates.id == Labels.candidate_id)
        copy = Labels.update(
            relevant=own.select(Candidates.relevant), score=own.select(Candidates.score)
        )
        db.execute_in(copy, Labels.candidate_id, ids)


def corrected_evaluations(db: Database, project: str, name: str, limit: int) -> list[int]:
    query = (
        Labels.select(Candidates.evaluation_id)
        .join(Candidates, on=Candidates.id == Labels.candidate_id)
        .where(Labels.corrected_at.is_null(False), Labels.name == name)
        .where(Candidates.project == project)
    )
    return db.column(query.order_by(Labels.corrected_at.desc(), Labels.id).limit(limit))


def read(db: Database, ids: Iterable[int]) -> dict[int, list[Any]]:
    """The rows of each candidate's labels, by name."""
    query = Labels.select(
        Labels.candidate_id, Labels.name, Labels.value, Labels.given_by, Labels.corrected_at
    ).where(Labels.value.is_null(False))
    found = defaultdict(list)
    for row in sorted(db.rows_in(query, Labels.candidate_id, ids)):
        found[row.candidate_id].append(row)
    return found


def as_fields(rows: Sequence[Any]) -> dict[str, Any]:
    """One candidate's rows, as the fields of an `Evaluation`."""
    return {
        "labels": {row.name: row.value for row in rows},
        "labelled_by": {row.name: row.given_by for row in rows if row.given_by},
        "corrected_labels": tuple(row.name for row in rows if row.corrected_at),
    }


def corrections(db: Database, ids: Iterable[int]) -> dict[int, dict[str, str]]:
    """The corrected labels of each candidate."""
    found: dict[int, dict[str, str]] = defaultdict(dict)
    for id, rows in read(db, ids).items():
        found[id] = {row.name: row.value for row in rows if row.corrected_at}
    return found
