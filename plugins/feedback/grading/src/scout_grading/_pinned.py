"""Reads snapshots, and the revisions that they pin. Nothing here looks at today's grades."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from attrs import evolve, frozen
from peewee import JOIN

from scout_core import Post, ScoutError, Workspace, sha256
from scout_store_sql.api import Database, scan_start_times, sql_store

from ._reading import read_revisions
from ._records import Graded
from ._selection import Item
from ._tables import (
    FeedbackSnapshotItems,
    FeedbackSnapshotPhases,
    FeedbackSnapshots,
    FeedbackTexts,
    GradeRevisions,
)


@frozen
class Selection:
    """What one phase of a scan was given, for one project."""

    id: int
    sha256: str
    """This hashes the items and the text, so equal selections have equal hashes."""
    count: int
    """How many grades it used."""
    blocks: list[int]
    rendered_sha256: str | None
    rendered_text: str | None
    """This is None for a learner, and where the text was empty or has been erased."""


@frozen
class Snapshot:
    id: int
    scan_id: int
    policy_version: str
    mode: str
    as_of: datetime
    lookback_started_at: datetime
    limits: Mapping[str, Any]
    phases: Mapping[str, Mapping[str, Selection]]
    """The keys are the project, then the phase."""


@frozen
class Label:
    grade_id: int
    grade_revision_id: int
    evaluation_id: int
    post_key: int
    relevant: bool
    graded_at: datetime
    post: Post
    """This is the post as it read when it was graded."""


def read_snapshots(db: Database, query: Any) -> list[Snapshot]:
    rows = db.rows(query)
    ids = {id for row in rows for phases in row.phases.values() for id in phases.values()}
    table = FeedbackSnapshotPhases
    phases = table.select(table, FeedbackTexts.rendered_text).join(
        FeedbackTexts, JOIN.LEFT_OUTER, on=FeedbackTexts.phase_id == table.id
    )
    found = {row.id: Selection(**row._asdict()) for row in db.rows_in(phases, table.id, ids)}

    def resolved(projects: Mapping[str, Mapping[str, int]]) -> dict[str, dict[str, Selection]]:
        return {p: {name: found[id] for name, id in ids.items()} for p, ids in projects.items()}

    return [Snapshot(**row._asdict() | {"phases": resolved(row.phases)}) for row in rows]


def snapshot(workspace: Workspace, scan_id: int) -> Snapshot | None:
    """The snapshot that a scan began with."""
    store, table = sql_store(workspace), FeedbackSnapshots
    query = table.select().where(table.scan_id <= scan_id).order_by(table.scan_id.desc())
    taken = next(iter(read_snapshots(store.db, query.limit(1))), None)
    if taken is None or taken.scan_id == scan_id:
        return taken
    if (began := scan_start_times(store, [scan_id]).get(scan_id)) is None:
        return None
    # This scan found nothing changed, so it shares an earlier scan's row.
    started_at = taken.lookback_started_at + (began - taken.as_of)
    return evolve(taken, scan_id=scan_id, as_of=began, lookback_started_at=started_at)


def selection(
    workspace: Workspace, scan_id: int, project: str, phase: str = "learner"
) -> Selection | None:
    taken = snapshot(workspace, scan_id)
    return taken.phases.get(project, {}).get(phase) if taken else None


def pinned(workspace: Workspace, selection: Selection) -> list[tuple[Item, Graded | None]]:
    """Pair each item with the revision that it pins. Only a `missing_revision` item has none."""
    db, table = sql_store(workspace).db, FeedbackSnapshotItems
    blocks = db.rows_in(table.select(table.items), table.id, selection.blocks)
    items = sorted(Item(*item) for (block,) in blocks for item in block)
    ids = [item.grade_revision_id for item in items if item.grade_revision_id]
    revisions = {r.graded.revision_id: r.graded for r in read_revisions(db, GradeRevisions.id, ids)}
    return [(item, revisions.get(item.grade_revision_id)) for item in items]


def labels(workspace: Workspace, selection: Selection) -> list[Label]:
    """Return the grades to fit to, oldest first, leaving out posts that have been erased since."""
    used = [each for item, each in pinned(workspace, selection) if each and item.role != "excluded"]
    used.sort(key=lambda each: each.order)
    evaluations = workspace.store.evaluations([each.about.evaluation_id for each in used])
    return [
        Label(
            graded.id,
            graded.revision_id,
            evaluation.id,
            evaluation.post_key,
            graded.relevant,
            datetime.fromisoformat(graded.row["graded_at"]),
            evaluation.post,
        )
        for graded, evaluation in zip(used, evaluations, strict=True)
        if graded.revision_id and not evaluation.erased
    ]


def prompt_input(
    workspace: Workspace, scan_id: int, project: str, phase: str
) -> tuple[str, str] | None:
    """Return a prompt's feedback text and a reference to it, or None if empty or in shadow mode."""
    taken = snapshot(workspace, scan_id)
    if not taken or taken.mode != "active":
        return None
    given = taken.phases.get(project, {}).get(phase)
    if not given or given.rendered_text is None:
        return None
    if sha256(given.rendered_text) != given.rendered_sha256:
        raise ScoutError(
            f"snapshot {taken.id}: the {phase} feedback for {project} no longer matches its hash, "
            "so the database was changed outside Scout. To have the next scan render it again, "
            f"delete the row of feedback_texts whose phase_id is {given.id}."
        )
    return given.rendered_text, f"snapshot {taken.id} sha256:{given.rendered_sha256}"
