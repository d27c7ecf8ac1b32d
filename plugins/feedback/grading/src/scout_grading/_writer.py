"""Writes grades. A test checks that nothing else writes these tables."""

import json
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import datetime
from itertools import chain, count
from typing import Any, Literal, cast

from peewee import fn

from scout_core import ScoutError, Workspace
from scout_store_sql.api import Database, sql_store, storable

from . import Hooks
from ._contract import SCHEMA_VERSION, TEXT_FIELDS
from ._reading import read_grades, read_grades_where, read_revisions, read_subjects
from ._records import ERASED, SOURCES, Graded, Row, payload_of, stamp, standing
from ._submissions import GradeConflict, InvalidGrades, Submission, repeats, resolve
from ._tables import GradeRevisions, Grades, GradeTexts, GradeUsageOverrides

type Source = Literal["cli", "web", "migration"]


class StateManager:
    """Each method is one transaction, in which every row that changes gains a revision."""

    def __init__(
        self,
        db: Database,
        now: Callable[[], datetime],
        on_graded: Callable[[Sequence[Graded]], Iterable[str] | None] = lambda _: None,
    ) -> None:
        self._db = db
        self._now = now
        self._on_graded = on_graded
        self.notices: list[str] = []
        """What plugins have to tell the grader about the last grades that changed."""

    def save(self, submission: Submission, *, source: Source, grader: str | None = None) -> Graded:
        """Save one grade as `save_all` does, and return it whether or not it changed."""
        with self._db.transaction():
            self.save_all([submission], source=source, grader=grader)
            return self._grade_of(submission.evaluation_id)

    def save_all(
        self, submissions: Sequence[Submission], *, source: Source, grader: str | None = None
    ) -> list[Graded]:
        """Save every grade and return those that changed.

        `InvalidGrades` or `GradeConflict` means that none was saved.
        """
        if source not in SOURCES:
            raise ValueError(f"{source!r} is not a source of grades")
        # The name is cleaned first, or the stored row would differ from its revision.
        db, [grader] = self._db, storable([grader])
        with db.transaction():
            subjects = read_subjects(db, (each.evaluation_id for each in submissions))
            grades = self._checked(submissions, subjects)
            own = read_grades_where(db, Grades.evaluation_id, subjects)
            stored = {each.row["evaluation_id"]: each for each in own}
            latest_grades = standing(
                read_grades_where(db, Grades.post_id, {s.post_key for s in subjects.values()})
            )
            sequence = count(self._last_revision_id() + 1)
            given = {"source": source, "graded_at": stamp(self._now()), "grader": grader}
            rows = []
            for submission, grade in zip(submissions, grades, strict=True):
                subject = subjects[submission.evaluation_id]
                earlier = stored.get(subject.evaluation_id)
                _expect(submission.expected_revision, earlier)
                if earlier and earlier.exclusion in (None, "manual_exclude"):
                    if (
                        repeats(grade, earlier)
                        and latest_grades[subject.candidate_id].id == earlier.id
                    ):
                        continue
                    grade = earlier.grade if repeats(grade, earlier) else grade
                rows.append(
                    {
                        "id": earlier and earlier.id,
                        "evaluation_id": subject.evaluation_id,
                        "post_id": subject.post_key,
                        "scan_id": subject.scan_id,
                        "schema_version": SCHEMA_VERSION,
                        "needs_regrade": 0,
                        **given,
                        **grade,
                        "dimensions": grade["dimensions"] and json.dumps(grade["dimensions"]),
                        "drawn": int(submission.drawn or bool(earlier and earlier.row["drawn"])),
                        "sequence": next(sequence),
                    }
                )
            return self._announce(self._write(rows, "grade", source, grader))

    def _checked(self, submissions: Sequence[Submission], subjects: Any) -> list[dict[str, Any]]:
        grades: dict[int, dict[str, Any]] = {}
        problems = []
        for submission in submissions:
            id = submission.evaluation_id
            if id in grades:
                problems.append((submission, "it is graded twice"))
            grades[id], found = resolve(submission, subjects.get(id))
            problems += [(submission, problem) for problem in found]
        if problems:
            raise InvalidGrades(problems)
        return list(grades.values())

    def undo(
        self,
        evaluation_id: int,
        *,
        source: Source,
        grader: str | None = None,
        expected_revision: int | None = None,
    ) -> Graded:
        """Restore the previous grade. If there is none, mark the grade `needs_regrade`."""
        with self._db.transaction():
            current = self._grade_of(evaluation_id)
            _expect(expected_revision, current)
            if current.needs_regrade:
                raise ScoutError(f"evaluation {evaluation_id} has no grade left to undo")
            states: list[Graded] = []
            for revision in read_revisions(self._db, GradeRevisions.grade_id, [current.id]):
                # A flag, repair or erasure replaces the last state. An undo replaces the last two.
                del states[max(0, len(states) - {"grade": 0, "undo": 2}.get(revision.action, 1)) :]
                states.append(revision.graded)
            usable = len(states) > 1 and not states[-2].exclusion
            row = states[-2].row if usable else {**current.row, "needs_regrade": 1}
            return self._announce(self._write([row], "undo", source, grader))[0]

    def override(
        self,
        evaluation_id: int,
        mode: Literal["auto", "exclude"],
        reason: str | None = None,
        *,
        actor: str | None = None,
    ) -> None:
        """Exclude a grade from every use, or lift that. An ineligible grade cannot be forced in."""
        if mode not in ("auto", "exclude"):
            raise ScoutError(f"a usage override is auto or exclude, not {mode!r}")
        if mode == "exclude" and not (reason and reason.strip()):
            raise ScoutError("give a reason for excluding the grade")
        with self._db.transaction():
            id = self._grade_of(evaluation_id).id
            row = {"grade_id": id, "mode": mode, "reason": reason, "actor": actor}
            self._db.insert(GradeUsageOverrides, **row, recorded_at=self._now())

    def flag(self, grade_ids: Collection[int]) -> None:
        """Set `needs_regrade`. The rows are not validated: being invalid is why they are here."""
        with self._db.transaction():
            rows = [{**each.row, "needs_regrade": 1} for each in read_grades(self._db, grade_ids)]
            self._write(rows, "flag")

    def converge(self, grade_ids: Collection[int]) -> list[int]:
        """Append a revision for each of these rows that lacks its own, and return their ids."""
        with self._db.transaction():
            grades = read_grades(self._db, grade_ids)
            rows = [each.row for each in grades if each.divergent_fields or not each.revision]
            return self._write(rows, "repair")

    def erase(self, evaluation_ids: Iterable[int]) -> list[int]:
        """Remove every word written about these evaluations, and return their grades' ids."""
        db, overrides = self._db, GradeUsageOverrides
        with db.transaction():
            grades = read_grades_where(db, Grades.evaluation_id, evaluation_ids)
            rows = [
                {**each.row, **{name: ERASED for name in TEXT_FIELDS if each.row[name]}}
                # The new revision must not hide that a row was changed without the writer.
                | ({"needs_regrade": 1} if each.divergent_fields or not each.revision else {})
                for each in grades
            ]
            ids = self._write(rows, "erase")
            db.execute_in(GradeTexts.delete(), GradeTexts.grade_id, ids)
            reasons = overrides.update(reason=ERASED).where(overrides.reason.is_null(False))
            db.execute_in(reasons, overrides.grade_id, ids)
            return ids

    def _grade_of(self, evaluation_id: int) -> Graded:
        if not (found := read_grades_where(self._db, Grades.evaluation_id, [evaluation_id])):
            raise ScoutError(f"evaluation {evaluation_id} has no grade")
        return found[0]

    def _last_revision_id(self) -> int:
        return int(self._db.column(GradeRevisions.select(fn.MAX(GradeRevisions.id)))[0] or 0)

    def _announce(self, ids: Sequence[int]) -> list[Graded]:
        if grades := list(read_grades(self._db, ids)):
            self.notices = list(self._on_graded(grades) or ())
        return grades

    def _write(
        self, rows: Sequence[Row], action: str, source: str = "migration", actor: str | None = None
    ) -> list[int]:
        """Store whole rows, of which the new ones have no id, and append a revision of each."""
        db = self._db
        db.update_many(Grades, old := [row for row in rows if row["id"]])
        new = [{k: value for k, value in row.items() if k != "id"} for row in rows if not row["id"]]
        rows = old + [
            {"id": id, **row} for id, row in zip(db.append(Grades, new), new, strict=True)
        ]
        latest = GradeRevisions.select(GradeRevisions.grade_id, fn.MAX(GradeRevisions.revision))
        latest = latest.group_by(GradeRevisions.grade_id)
        numbers = dict(db.rows_in(latest, GradeRevisions.grade_id, (row["id"] for row in old)))
        recorded = {"source": source, "action": action, "actor": actor, "recorded_at": self._now()}
        revisions = [
            {
                "grade_id": row["id"],
                "evaluation_id": row["evaluation_id"],
                "revision": numbers.get(row["id"], 0) + 1,
                "schema_version": row["schema_version"],
                "payload": payload_of(row),
                **recorded,
            }
            for row in rows
        ]
        texts = [
            {"grade_revision_id": id, "grade_id": row["id"], "texts": written}
            for id, row in zip(db.append(GradeRevisions, revisions), rows, strict=True)
            if (written := {name: row[name] for name in TEXT_FIELDS if row[name] is not None})
        ]
        db.insert_many(GradeTexts, texts)
        return [row["id"] for row in rows]


def _expect(revision: int | None, current: Graded | None) -> None:
    if current and revision not in (None, current.revision):
        raise GradeConflict(current)


def state_manager(workspace: Workspace) -> StateManager:
    """Return the workspace's writer. It exempts graded posts from retention, and tells plugins."""
    store = sql_store(workspace)

    def on_graded(grades: Sequence[Graded]) -> Iterable[str]:
        store.keep({each.about.post_key for each in grades})
        return chain(*cast(Hooks, workspace.hooks).scout_graded(workspace=workspace, grades=grades))

    return StateManager(store.db, workspace.now, on_graded)
