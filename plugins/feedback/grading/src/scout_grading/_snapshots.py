"""Takes each scan's snapshot, storing only what no earlier snapshot holds."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from itertools import groupby
from typing import Any, cast
from weakref import WeakKeyDictionary

from attrs import asdict
from peewee import Expression, fn

from scout_core import Workspace, canonical_json, log, plural, sha256
from scout_store_sql.api import Database, sql_store
from scout_store_sql.api import tables as core

from . import Hooks
from ._reading import all_grades, read_grades
from ._rendering import PROMPTS
from ._selection import POLICY_VERSION, Learner, Phase, for_learner, for_prompt, window_start
from ._settings import FeedbackSettings, GradingSettings, learning_restriction, prompts_enabled
from ._tables import (
    FeedbackSnapshotItems,
    FeedbackSnapshotPhases,
    FeedbackSnapshots,
    FeedbackTexts,
    GradeRevisions,
    Grades,
    GradeUsageOverrides,
)

type Phases = dict[str, dict[str, int]]

_GRADES_A_BLOCK = 64

# `watch` scans again and again, and need not read thousands of grades to learn that none changed.
_previous: WeakKeyDictionary[Workspace, tuple[object, Phases]] = WeakKeyDictionary()


def take_snapshot(workspace: Workspace, scan_id: int, projects: Sequence[str]) -> None:
    db, as_of = sql_store(workspace).db, workspace.now()
    settings = workspace.section(FeedbackSettings)
    learners = cast(Hooks, workspace.hooks).scout_feedback_learners(workspace=workspace)
    limits = {
        "prompts": asdict(settings, filter=lambda field, _: field.name != "prompt_enabled"),
        "learners": [asdict(learner) for learner in learners],
        "learn_from": workspace.section(GradingSettings).learn_from,
    }
    lookbacks = [settings.lookback_days, *(learner.lookback_days for learner in learners)]
    with db.transaction():
        inputs = (projects, limits, _progress(db, as_of, lookbacks))
        seen, phases = _previous.get(workspace, (None, {}))
        if seen != inputs:
            phases = _select(workspace, db, as_of, projects, learners)
            db.after_commit(lambda: _previous.update({workspace: (inputs, phases)}))
        content = {
            "policy_version": POLICY_VERSION,
            "mode": "active" if prompts_enabled(workspace) else "shadow",
            "limits": limits,
            "phases": phases,
        }
        last = db.first(FeedbackSnapshots.select().order_by(FeedbackSnapshots.scan_id.desc()))
        for project in last.phases.keys() - set(projects) if last else ():
            _warn_of_archiving(workspace, project, sorted(set(projects) - last.phases.keys()))
        if not (last and _repeats(last, content)):
            started_at = as_of - timedelta(days=settings.lookback_days)
            times = {"as_of": as_of, "lookback_started_at": started_at}
            db.insert(FeedbackSnapshots, scan_id=scan_id, **times, **content)


def _repeats(row: Any, content: dict[str, Any]) -> bool:
    return canonical_json({name: getattr(row, name) for name in content}) == canonical_json(content)


def _warn_of_archiving(workspace: Workspace, project: str, added: Sequence[str]) -> None:
    """The last scan had this project, and this one does not."""
    if count := sum(not each.needs_regrade for each in all_grades(workspace, project)):
        log.warning(
            "%s has no dossier any more, so it is archived with its %s. If you renamed it, "
            "`%s project rename %s %s` brings them along.",
            project,
            plural(count, "grade"),
            workspace.command,
            project,
            added[0] if len(added) == 1 else "NEW_NAME",
        )


def prune_snapshots(workspace: Workspace) -> None:
    """Remove the snapshots whose scans have all been pruned."""
    db, table, scans = sql_store(workspace).db, FeedbackSnapshots, core.Scans
    later = table.alias("later")
    next_taken = later.select(fn.MIN(later.scan_id)).where(later.scan_id > table.scan_id)
    next_kept = scans.select(fn.MIN(scans.id)).where(scans.id >= table.scan_id)
    is_old = table.as_of < workspace.now() - timedelta(days=workspace.config.retention_days)
    if unused := db.column(
        table.select(table.id).where(is_old, Expression(next_taken, "<=", next_kept))
    ):
        with db.transaction():
            db.execute_in(table.delete(), table.id, unused)


def _progress(db: Database, as_of: datetime, lookbacks: Sequence[float | None]) -> list[Any]:
    """Return values that change whenever a grade is written or leaves a look-back window."""
    marks: list[Any] = [
        table.select(fn.MAX(table.id)) for table in (GradeRevisions, GradeUsageOverrides)
    ]
    oldest = Grades.select(fn.MIN(Grades.graded_at))
    marks += [oldest.where(Grades.graded_at >= window_start(as_of, days)) for days in lookbacks]
    return [db.column(mark) for mark in marks]


def _select(
    workspace: Workspace,
    db: Database,
    as_of: datetime,
    projects: Sequence[str],
    learners: Sequence[Learner],
) -> Phases:
    by_project = defaultdict(list)
    platforms = set()
    for graded in read_grades(db):
        by_project[graded.subject and graded.subject.project].append(graded)
        platforms.add(graded.subject.platform if graded.subject else "")
    restricted = {name for name in platforms if learning_restriction(workspace, name)}
    settings = workspace.section(FeedbackSettings)
    phases: Phases = {}
    for project in projects:
        # A grade with no evaluation has no project either. Each project records its exclusion.
        grades = by_project[project] + by_project[None]
        selected = {name: for_prompt(grades, as_of, name, settings) for name in PROMPTS}
        selected |= {each.phase: for_learner(grades, as_of, each, restricted) for each in learners}
        phases[project] = {name: _store(db, phase) for name, phase in selected.items()}
    return phases


def _store(db: Database, phase: Phase) -> int:
    runs = groupby(sorted(phase.items), key=lambda item: item.grade_id // _GRADES_A_BLOCK)
    blocks = {sha256(canonical_json(items)): items for items in (list(run) for _, run in runs)}
    text = phase.rendered_text
    rendered_sha256 = None if text is None else sha256(text)
    digest = sha256(canonical_json([list(blocks), rendered_sha256]))
    table = FeedbackSnapshotPhases
    if known := db.first(table.select(table.id).where(table.sha256 == digest)):
        id = known.id
    else:
        id = db.insert(
            table,
            sha256=digest,
            count=sum(item.role != "excluded" for item in phase.items),
            blocks=_store_blocks(db, blocks),
            rendered_sha256=rendered_sha256,
        )
    if text:
        quoted = [item.grade_id for item in phase.items if item.rank]
        row = FeedbackTexts.insert(phase_id=id, rendered_text=text, quoted_grade_ids=quoted)
        db.execute(row.on_conflict_ignore())
    return int(id)


def _store_blocks(db: Database, blocks: dict[str, Any]) -> list[int]:
    table = FeedbackSnapshotItems
    ids = dict(db.rows_in(table.select(table.sha256, table.id), table.sha256, blocks))
    new = [{"sha256": digest, "items": blocks[digest]} for digest in blocks if digest not in ids]
    ids.update(zip((row["sha256"] for row in new), db.append(table, new), strict=True))
    return [ids[digest] for digest in blocks]


def erase_rendered_text(workspace: Workspace, grade_ids: Collection[int]) -> None:
    """Delete each text that quotes one of these grades. Its hash stays."""
    db, table, erased = sql_store(workspace).db, FeedbackTexts, set(grade_ids)
    texts = db.rows(table.select(table.phase_id, table.quoted_grade_ids))
    quoting = [row.phase_id for row in texts if erased.intersection(row.quoted_grade_ids)]
    db.execute_in(table.delete(), table.phase_id, quoting)
