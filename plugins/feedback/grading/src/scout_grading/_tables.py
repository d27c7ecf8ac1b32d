"""The tables. Only `StateManager` writes the first four, and only `take_snapshot` the rest.

An operator's words may quote a post. So a `History` row has their hash, and the words themselves
are in `Grades`, `GradeTexts`, `GradeUsageOverrides` and `FeedbackTexts`, which erasure clears.
"""

from peewee import SQL, BigIntegerField, IntegerField, TextField

from scout_core import Workspace
from scout_store_sql.api import History, Id, Instant, Json, Schema, Table


class Grades(Table):
    """Holds each evaluation's current grade. Plain column types let a corrupt row still be read."""

    id = Id()
    evaluation_id = BigIntegerField(null=True, unique=True)
    post_id = BigIntegerField(null=True, index=True)
    """The store's key for the post. The platform's id is erasable, and so is not copied."""
    scan_id = BigIntegerField(null=True)
    source = TextField()
    graded_at = TextField(index=True)
    schema_version = IntegerField()
    needs_regrade = IntegerField(constraints=[SQL("DEFAULT 0")])
    relevance_judgment = TextField(null=True)
    action_judgment = TextField(null=True)
    dimensions = TextField(null=True)
    failure_note = TextField(null=True)
    edited_text = TextField(null=True)
    context_missing_input = TextField(null=True)
    factual_offending_claim = TextField(null=True)
    factual_disposition = TextField(null=True)
    factual_contradicting_evidence = TextField(null=True)
    implication_implied_claim = TextField(null=True)
    implication_missing_support = TextField(null=True)
    posture_should_have_been = TextField(null=True)
    grader = TextField(null=True)
    drawn = IntegerField(constraints=[SQL("DEFAULT 0")])
    """This is 1 if the queue drew the post at random."""
    sequence = BigIntegerField(constraints=[SQL("DEFAULT 0")])
    """This orders grades as they were given, whatever the clock said."""

    holds_post_text = True


class GradeRevisions(History):
    id = Id()
    grade_id = BigIntegerField()
    evaluation_id = BigIntegerField(null=True)
    revision = IntegerField()
    schema_version = IntegerField()
    source = TextField()
    action = TextField(constraints=[SQL("DEFAULT 'grade'")])
    """This is one of grade, undo, flag, repair and erase."""
    actor = TextField(null=True)
    payload = Json()
    """The whole row of `Grades`, with `sha256:...` in place of each free text."""
    recorded_at = Instant()

    class Meta:
        indexes = ((("grade_id", "revision"), True),)


class GradeTexts(Table):
    grade_revision_id = BigIntegerField(primary_key=True)
    grade_id = BigIntegerField(index=True)
    texts = Json()


class GradeUsageOverrides(Table):
    """Rows are only appended, and a grade's last row is the one in force."""

    id = Id()
    grade_id = BigIntegerField(index=True)
    mode = TextField()
    reason = TextField(null=True)
    actor = TextField(null=True)
    recorded_at = Instant()


class FeedbackSnapshots(History):
    """A row serves the scan that took it, and every later scan up to that of the next row."""

    id = Id()
    scan_id = BigIntegerField(unique=True)
    policy_version = TextField()
    mode = TextField()
    as_of = Instant()
    lookback_started_at = Instant()
    limits = Json()
    phases = Json()
    """This is `{project: {phase: id}}`. Snapshots with equal selections share a phase's row."""

    deletable_when = (
        "NOT EXISTS (SELECT 1 FROM scans WHERE scans.id >= OLD.scan_id AND scans.id < COALESCE("
        "(SELECT MIN(later.scan_id) FROM feedback_snapshots AS later "
        "WHERE later.scan_id > OLD.scan_id), 9223372036854775807))"
    )


class FeedbackSnapshotPhases(History):
    id = Id()
    sha256 = TextField(unique=True)
    count = IntegerField()
    """How many of its items were used."""
    blocks = Json()
    """These are ids of `FeedbackSnapshotItems`."""
    rendered_sha256 = TextField(null=True)


class FeedbackSnapshotItems(History):
    """A block of items with neighbouring grade ids. One new grade changes one block."""

    id = Id()
    sha256 = TextField(unique=True)
    items = Json()
    """A list of `[grade id, grade revision id, role, selection reason, rank]`."""


class FeedbackTexts(Table):
    phase_id = BigIntegerField(primary_key=True)
    rendered_text = TextField()
    quoted_grade_ids = Json()

    holds_post_text = True


def schema(_: Workspace) -> Schema:
    return Schema(
        [
            Grades, GradeRevisions, GradeTexts, GradeUsageOverrides, FeedbackSnapshots,
            FeedbackSnapshotPhases, FeedbackSnapshotItems, FeedbackTexts,
        ]
    )  # fmt: skip


def retention(_: Workspace) -> Schema:
    """Replaces the trigger of release 0.1.0, which let no snapshot go.

    It is a schema of its own so that the grades' format, which manifests name, stays the same.
    """
    return Schema([], on_create=lambda db: db.protect(FeedbackSnapshots))
