"""The tables. Only `StateManager` writes the first four, and only `take_snapshot` the rest.

An operator's words may quote a post. So a `History` row has their hash, and the words themselves
are in `Grades`, `GradeTexts`, `GradeUsageOverrides` and `FeedbackTexts`, which erasure clears.
"""

from peewee import SQL, BigIntegerField, IntegerField, TextField

from scout_core import Workspace
from scout_store_sql.api import History, Id, Instant, Json, Schema, Table


class Grades(Table):
    """Each evaluation's grade as it stands. The columns are plain, so a corrupt row still reads."""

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
    """1 if the queue drew the post at random."""
    sequence = BigIntegerField(constraints=[SQL("DEFAULT 0")])
    """The order in which grades were given, whatever the clock said."""


class GradeRevisions(History):
    id = Id()
    grade_id = BigIntegerField()
    evaluation_id = BigIntegerField(null=True)
    revision = IntegerField()
    schema_version = IntegerField()
    source = TextField()
    action = TextField(constraints=[SQL("DEFAULT 'grade'")])
    """grade, undo, flag, repair or erase."""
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
    """Appended to, never replaced: a grade's last row is the one in force."""

    id = Id()
    grade_id = BigIntegerField(index=True)
    mode = TextField()
    reason = TextField(null=True)
    actor = TextField(null=True)
    recorded_at = Instant()


class FeedbackSnapshots(History):
    id = Id()
    scan_id = BigIntegerField(unique=True)
    policy_version = TextField()
    mode = TextField()
    as_of = Instant()
    lookback_started_at = Instant()
    limits = Json()
    phases = Json()
    """`{project: {phase: id}}`. Snapshots that selected the same share a phase's row."""


class FeedbackSnapshotPhases(History):
    id = Id()
    sha256 = TextField(unique=True)
    count = IntegerField()
    """How many of its items were used."""
    blocks = Json()
    """Ids of `FeedbackSnapshotItems`."""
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


def schema(_: Workspace) -> Schema:
    return Schema(
        [
            Grades, GradeRevisions, GradeTexts, GradeUsageOverrides, FeedbackSnapshots,
            FeedbackSnapshotPhases, FeedbackSnapshotItems, FeedbackTexts,
        ]
    )  # fmt: skip
