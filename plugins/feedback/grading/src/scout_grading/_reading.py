"""Reads grades: as they stand, and as each revision left them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime
from itertools import batched
from typing import Any

from attrs import frozen
from peewee import JOIN, fn

from scout_core import Evaluation, Status, Workspace
from scout_store_sql.api import Database, sql_store
from scout_store_sql.api import tables as core

from ._contract import TEXT_FIELDS
from ._records import ERASED, Graded, Row, Subject, eligible, payload_of, pin_of, standing
from ._tables import GradeRevisions, Grades, GradeTexts, GradeUsageOverrides

_PAGE = 900


@frozen
class Revision:
    graded: Graded
    """The grade as this revision left it."""
    action: str
    """This is one of grade, undo, flag, repair and erase."""
    source: str
    actor: str | None
    recorded_at: datetime


def read_subjects(db: Database, evaluation_ids: Iterable[Any]) -> dict[int, Subject]:
    evaluations, posts, notes = core.Evaluations, core.Posts, core.EvaluationNotes
    query = (
        evaluations.select(
            evaluations.id, evaluations.candidate_id, evaluations.post_key, evaluations.scan_id,
            core.Candidates.project, evaluations.status, evaluations.draft_sha256,
            evaluations.evaluated_at, posts.platform, posts.erased, notes.draft,
        )
        .join_from(evaluations, core.Candidates, on=core.Candidates.id == evaluations.candidate_id)
        .join_from(evaluations, posts, on=posts.id == evaluations.post_key)
        .join_from(evaluations, notes, JOIN.LEFT_OUTER, on=notes.evaluation_id == evaluations.id)
    )  # fmt: skip
    rows = db.rows_in(query, evaluations.id, evaluation_ids)
    drafts = [row.id for row in rows if row.draft_sha256]
    declined = {id for (id,) in db.rows_in(_declines(), core.StatusEvents.evaluation_id, drafts)}
    return {
        row.id: Subject(
            evaluation_id=row.id,
            candidate_id=row.candidate_id,
            post_key=row.post_key,
            scan_id=row.scan_id,
            project=row.project,
            platform=row.platform,
            status=row.status,
            relevant=Status(row.status).relevant,
            posture=(posture := row.draft and row.draft["posture"]),
            drafted=bool(row.draft_sha256) and posture != "abstain",
            erased=row.erased,
            evaluated_at=row.evaluated_at,
            declined=row.id in declined,
        )
        for row in rows
    }


def _declines() -> Any:
    """A query for the ids of the evaluations whose drafts were declined."""
    events = core.StatusEvents
    return events.select(events.evaluation_id).where(events.status == Status.DECLINED.value)


def read_grades(db: Database, ids: Collection[int] | None = None) -> Iterator[Graded]:
    """Yield the grades with these ids, or all grades, in order of id. Call it in a transaction."""
    for page in batched(sorted(db.column(Grades.select(Grades.id)) if ids is None else ids), _PAGE):
        yield from _read(db, Grades.id, page)


def read_grades_where(db: Database, column: Any, values: Iterable[int]) -> list[Graded]:
    with db.snapshot():
        return list(_read(db, column, values))


def _read(db: Database, column: Any, values: Iterable[int]) -> Iterator[Graded]:
    if not (rows := {row.id: row._asdict() for row in db.rows_in(Grades.select(), column, values)}):
        return
    subjects = read_subjects(db, (row["evaluation_id"] for row in rows.values()))
    exclusions = _exclusions(db, rows)
    revisions = GradeRevisions.select(
        GradeRevisions.id, GradeRevisions.grade_id, GradeRevisions.revision, GradeRevisions.payload
    ).order_by(GradeRevisions.revision)
    latest = {each.grade_id: each for each in db.rows_in(revisions, GradeRevisions.grade_id, rows)}
    for id, row in sorted(rows.items()):
        revision = latest.get(id)
        yield Graded(
            row=row,
            subject=subjects.get(row["evaluation_id"]),
            revision=revision.revision if revision else 0,
            revision_id=revision.id if revision else None,
            divergent_fields=_differences(row, revision.payload) if revision else (),
            excluded_because=exclusions.get(id),
        )


def _differences(row: Row, payload: Row) -> tuple[str, ...]:
    return tuple(sorted(k for k, value in payload_of(row).items() if payload.get(k) != value))


def _exclusions(
    db: Database, grade_ids: Iterable[int], at: datetime | None = None
) -> dict[int, str | None]:
    table = GradeUsageOverrides
    query = table.select(table.grade_id, table.mode, table.reason).order_by(table.id)
    rows = db.rows_in(
        query.where(table.recorded_at <= at) if at else query, table.grade_id, grade_ids
    )
    return {row.grade_id: (row.reason or "") if row.mode == "exclude" else None for row in rows}


def read_revisions(
    db: Database, column: Any, values: Iterable[int], *, overrides_at: datetime | None = None
) -> list[Revision]:
    """The revisions whose `column` has one of the values, oldest first."""
    query = GradeRevisions.select(GradeRevisions, GradeTexts.texts).join(
        GradeTexts, JOIN.LEFT_OUTER, on=GradeTexts.grade_revision_id == GradeRevisions.id
    )
    with db.snapshot():
        rows = sorted(db.rows_in(query, column, values), key=lambda row: row.id)
        subjects = read_subjects(db, {row.evaluation_id for row in rows})
        grade_ids = {row.grade_id for row in rows}
        exclusions = _exclusions(db, grade_ids, overrides_at) if overrides_at else {}
    return [
        Revision(
            Graded(
                row=_with_texts(row.payload, row.texts or {}),
                subject=subjects.get(row.evaluation_id),
                revision=row.revision,
                revision_id=row.id,
                excluded_because=exclusions.get(row.grade_id),
            ),
            row.action,
            row.source,
            row.actor,
            row.recorded_at,
        )
        for row in rows
    ]


def _with_texts(payload: Row, texts: Row) -> Row:
    """Restore a revision's free texts. One that does not match its hash counts as erased."""
    intact = {name: text for name, text in texts.items() if pin_of(text) == payload.get(name)}
    return {**payload, **{name: intact.get(name, ERASED) for name in TEXT_FIELDS if payload[name]}}


def all_grades(
    workspace: Workspace, project: str | None = None, *, at: datetime | None = None
) -> list[Graded]:
    """Every grade, usable or not, oldest first: as it stands, or as it stood at a time."""
    db = sql_store(workspace).db
    with db.snapshot():
        ids = None
        if project is not None:
            on = core.Evaluations.id == Grades.evaluation_id
            query = Grades.select(Grades.id).join(core.Evaluations, on=on)
            query = query.join(
                core.Candidates, on=core.Candidates.id == core.Evaluations.candidate_id
            )
            ids = db.column(query.where(core.Candidates.project == project))
        grades = list(read_grades(db, ids)) if at is None else _as_they_stood(db, ids, at)
    return sorted(grades, key=lambda each: each.order)


def _as_they_stood(db: Database, ids: Sequence[int] | None, at: datetime) -> list[Graded]:
    table = GradeRevisions
    last = table.select(fn.MAX(table.id)).where(table.recorded_at <= at).group_by(table.grade_id)
    rows = db.rows(last) if ids is None else db.rows_in(last, table.grade_id, ids)
    revisions = read_revisions(db, table.id, (row[0] for row in rows), overrides_at=at)
    return [revision.graded for revision in revisions]


def eligible_grades(
    workspace: Workspace, project: str | None = None, *, at: datetime | None = None
) -> list[Graded]:
    """Return the latest grade of each post and project, if it is usable, oldest first."""
    return eligible(all_grades(workspace, project, at=at))


def grades_of(workspace: Workspace, evaluation_ids: Iterable[int]) -> dict[int, Graded]:
    """Return the grades given to exactly these evaluations. Only those judge their drafts."""
    found = read_grades_where(sql_store(workspace).db, Grades.evaluation_id, evaluation_ids)
    return {each.row["evaluation_id"]: each for each in found}


def standing_grades(workspace: Workspace, evaluations: Sequence[Evaluation]) -> dict[int, Graded]:
    """Map each evaluation's id to the latest grade of its post and project, in any evaluation."""
    keys = {each.post_key for each in evaluations}
    last = standing(read_grades_where(sql_store(workspace).db, Grades.post_id, keys))
    return {each.id: last[each.candidate_id] for each in evaluations if each.candidate_id in last}


def history(workspace: Workspace, evaluation_id: int) -> list[Revision]:
    """Every revision of an evaluation's grade, oldest first."""
    db = sql_store(workspace).db
    ids = db.column(Grades.select(Grades.id).where(Grades.evaluation_id == evaluation_id))
    return revisions_of(workspace, ids)


def revisions_of(workspace: Workspace, grade_ids: Iterable[int]) -> list[Revision]:
    """Every revision of these grades, in the order in which they were recorded."""
    return read_revisions(sql_store(workspace).db, GradeRevisions.grade_id, grade_ids)


def latest_revision_id(workspace: Workspace) -> int:
    """It rises with every change to any grade, and is 0 before the first."""
    latest = GradeRevisions.select(fn.MAX(GradeRevisions.id))
    return int(sql_store(workspace).db.column(latest)[0] or 0)
