"""The tables that a scan writes. Other plugins may read them, and write only through the store.

Whatever comes from a post is in `Posts`, `PostRevisions` or `EvaluationNotes`, which can be erased.
"""

from peewee import BigIntegerField, BooleanField, DoubleField, IntegerField, TextField

from scout_core import Workspace

from ._columns import History, Id, Instant, Json, Table
from ._schema import Schema


class DossierRevisions(History):
    id = Id()
    revision = TextField(unique=True)
    project = TextField()
    content = TextField()
    stored_at = Instant()


class Projects(Table):
    name = TextField(primary_key=True)
    dossier_id = BigIntegerField()
    archived = BooleanField(default=False)


class Scans(Table):
    id = Id()
    purpose = TextField()
    started_at = Instant()
    finished_at = Instant(null=True)
    counts = Json(null=True)


class Sources(Table):
    name = TextField(primary_key=True)
    state = Json()


class Posts(Table):
    id = Id()
    fingerprint = TextField(unique=True)
    """A hash of the platform and the native id. It outlives erasure, to keep the post out."""
    platform = TextField()
    native_id = TextField()
    author = TextField()
    author_id = TextField()
    author_key = TextField(index=True)
    """Like the next two, a `name_key`."""
    author_name_key = TextField(index=True)
    parent_author_key = TextField(null=True)
    parent_fingerprint = TextField(null=True)
    parent_id = TextField()
    parent_author_id = TextField()
    url = TextField()
    created_at = Instant(null=True)
    source = TextField()
    stored_at = Instant()
    kept = BooleanField()
    """Safe from retention: it came from a file, had a draft pass the gates, or was graded."""
    expired = BooleanField(default=False)
    """True only inside the transaction that prunes it."""
    erased = BooleanField(default=False)


Posts.add_index(Posts.parent_author_key, where=Posts.parent_author_key.is_null(False))
Posts.add_index(Posts.parent_fingerprint, where=Posts.parent_fingerprint.is_null(False))
Posts.add_index(Posts.stored_at, where=~Posts.kept)


class PostRevisions(Table):
    id = Id()
    post_key = BigIntegerField(index=True)
    text_sha256 = TextField()
    text = TextField()
    parent_text = TextField()
    links = Json(null=True)
    edited = BooleanField()
    live = BooleanField(default=False)
    """This text first came from a live source, and not from a file."""


class Candidates(Table):
    """One row for each post and project: the work queue, and a view of its latest evaluation."""

    id = Id()
    post_key = BigIntegerField()
    project = TextField()
    revision_id = BigIntegerField()
    backfill = BooleanField()
    waiting = BooleanField(default=True)
    attempts = IntegerField(default=0)
    evaluation_id = BigIntegerField(null=True)
    status = TextField(null=True)
    """Null until it is judged, and once it is erased."""
    relevant = BooleanField(default=False)
    score = DoubleField(default=0.0)
    found_at = Instant(null=True)
    """When it was first judged, or last became relevant."""
    surfaced_at = Instant(null=True)
    """When it first surfaced."""
    surfaced_author = TextField(null=True)
    """From then on, a hash of its platform and author, by which the rate cap counts."""

    class Meta:
        indexes = ((("post_key", "project"), True),)


Candidates.add_index(Candidates.id, name="candidates_waiting", where=Candidates.waiting)
Candidates.add_index(
    Candidates.relevant, Candidates.score.desc(), Candidates.id, name="candidates_best"
)
Candidates.add_index(Candidates.project, Candidates.found_at, where=Candidates.relevant)
Candidates.add_index(
    Candidates.surfaced_author,
    Candidates.surfaced_at,
    where=Candidates.surfaced_author.is_null(False),
)


class Identities(History):
    """Each distinct author of a verdict, with the models and prompts that it pinned."""

    id = Id()
    sha256 = TextField(unique=True)
    identity = Json()
    pins = Json()


class Evaluations(History):
    id = Id()
    candidate_id = BigIntegerField()
    post_key = BigIntegerField(index=True)
    revision_id = BigIntegerField()
    dossier_id = BigIntegerField()
    project = TextField()
    scan_id = BigIntegerField()
    status = TextField()
    """As it was recorded. `StatusEvents` has what happened next."""
    score = DoubleField()
    verdicts = Json()
    """A list of `[step, identity id, value, score, reason codes]`."""
    keywords = Json()
    draft_sha256 = TextField(null=True)
    evaluated_at = Instant(index=True)

    deletable_when = (
        "EXISTS (SELECT 1 FROM posts WHERE posts.id = OLD.post_key AND expired AND NOT kept)"
    )


class EvaluationNotes(Table):
    """The parts of an evaluation that may quote the post."""

    evaluation_id = BigIntegerField(primary_key=True)
    draft = Json(null=True)
    grounds = Json(null=True)
    """A `[reason, details]` for each verdict."""


class StatusEvents(History):
    id = Id()
    evaluation_id = BigIntegerField(index=True)
    status = TextField()
    actor = TextField()
    at = Instant()


class Answers(Table):
    """The posts that a project's team has replied to."""

    id = Id()
    fingerprint = TextField()
    project = TextField()

    class Meta:
        indexes = ((("fingerprint", "project"), True),)


class PrunedCounts(Table):
    """What retention leaves of the candidates that it removes. Sum the rows for a day."""

    id = Id()
    day = TextField()
    project = TextField()
    status = TextField()
    count = IntegerField()


class Labels(Table):
    """Each candidate's labels as they now stand. `rescore` and corrections change them in place."""

    id = Id()
    candidate_id = BigIntegerField()
    name = TextField()
    value = TextField(null=True)
    """The correction if there is one, and otherwise what was `given`."""
    given = TextField(null=True)
    given_by = TextField(null=True)
    corrected_at = Instant(null=True)
    relevant = BooleanField()
    score = DoubleField()
    """Like `relevant`, a copy of the candidate's, so that one index has a value's best posts."""

    holds_post_text = True

    class Meta:
        indexes = ((("candidate_id", "name"), True),)


Labels.add_index(
    Labels.name,
    Labels.value,
    Labels.score.desc(),
    Labels.candidate_id,
    name="labels_best",
    where=Labels.relevant,
)
Labels.add_index(Labels.corrected_at, where=Labels.corrected_at.is_null(False))


class ThreadPosts(Table):
    """The thread of each post that has a parent, a reply or a `thread_id`. Any other is alone."""

    post_key = BigIntegerField(primary_key=True)
    thread = TextField(index=True)
    """The fingerprint of the platform and the thread's name."""
    name = TextField()
    """It is blanked if it is the id of a post that has been erased."""
    from_source = BooleanField()
    """If not, it is named after the furthest parent that is known."""

    holds_post_text = True


def label_schema(_: Workspace) -> Schema:
    return Schema([Labels])


def schema(_: Workspace) -> Schema:
    return Schema(
        [
            DossierRevisions, Projects, Scans, Sources, Posts, PostRevisions, Candidates,
            Identities, Evaluations, EvaluationNotes, StatusEvents, Answers, PrunedCounts,
        ]
    )  # fmt: skip
