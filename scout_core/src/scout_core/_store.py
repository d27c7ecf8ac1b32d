"""What a scan needs of a database."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from datetime import datetime
from typing import Protocol, runtime_checkable

from attrs import field, frozen

from ._records.dossier import Dossier
from ._records.evaluations import Assessment, Evaluation, Label, Status
from ._records.posts import Deletion, Erasure, Post, Thread


@frozen
class SourceState:
    """A source's place and health."""

    name: str
    cursor: str | None = None
    searched: frozenset[str] = frozenset()
    """A hash for each project and keyword that has had its look-back."""
    last_success: datetime | None = None
    last_post: datetime | None = None
    """When it last read a post, kept or not."""
    lag_seconds: float | None = None
    """How old the newest post then was."""
    last_error: str = ""
    """Empty once it has succeeded again."""
    last_error_at: datetime | None = None
    gaps: tuple[tuple[datetime, str], ...] = ()
    """The latest intervals that were lost, each with the time when that was found."""


@frozen
class Arrival:
    """A post, and the projects that it is to be judged for."""

    post: Post
    projects: Sequence[str]
    source: str
    live: bool = False
    backfill: bool = False


@frozen
class Candidate:
    """A post, in its latest revision, for one project."""

    id: int
    project: str
    post: Post
    post_key: int
    revision_id: int
    evaluation_id: int | None
    """Its latest evaluation."""
    waiting: bool
    corrections: Mapping[str, str] = field(factory=dict, hash=False, kw_only=True)
    """The labels that an operator has set."""
    follow_up: bool = field(default=False, kw_only=True)
    """Whether it replies to the team, in a thread that was relevant."""


@frozen(kw_only=True)
class Query:
    """Selects among the latest evaluations of each post and project, erased posts aside."""

    project: str | None = None
    """None means every project that is not archived."""
    statuses: Collection[Status] = ()
    relevant_only: bool = True
    since: datetime | None = None
    """Compared with the time when the post was first judged, or last became relevant."""
    until: datetime | None = None
    """Compared like `since`, and not included."""
    limit: int | None = None


class Store(Protocol):
    """Times are in UTC. Any thread may call any method. Trouble is raised as `StoreError`."""

    def transaction(self) -> AbstractContextManager[object]:
        """Hold the write lock, across processes, and commit all or nothing. These can nest."""

    def begin_scan(self, dossiers: Sequence[Dossier], purpose: str, now: datetime) -> int:
        """Keep these revisions, archive every other project, and return the new scan's id."""

    def finish_scan(self, scan_id: int, counts: Mapping[str, int], now: datetime) -> None: ...

    def source_state(self, name: str) -> SourceState: ...

    def save_source_state(self, state: SourceState) -> None: ...

    def add_posts(self, arrivals: Sequence[Arrival], now: datetime) -> int:
        """Store unseen posts and unseen texts of known ones, and return how many there were.

        Each becomes a waiting candidate, as does a known post for a project that is new to it.
        An erased post is not stored again.
        """

    def mark_answered(self, project: str, platform: str, post_id: str) -> None:
        """Note that the project's team replied to a post, which may not have arrived yet."""

    def erase(self, deletions: Sequence[Deletion]) -> Erasure:
        """Remove the posts' text, authors and addresses, wherever the store holds them."""

    def waiting(self, projects: Collection[str], max_attempts: int) -> Sequence[int]:
        """The candidates not yet judged, or that failed fewer times than that, oldest first."""

    def candidates(self, ids: Sequence[int]) -> list[Candidate]:
        """Those candidates, in that order, but for any that were erased."""

    def unchanged(self, candidates: Sequence[Candidate]) -> set[int]:
        """The ids of those with no new revision, evaluation or erasure since they were read."""

    def record(
        self, scan_id: int, outcomes: Sequence[tuple[Candidate, Assessment]], now: datetime
    ) -> list[int]:
        """Append an evaluation for each, and return their ids. Only a failure goes on waiting."""

    def refresh_scores(self, scores: Mapping[int, float]) -> None:
        """Set the score that each of these candidates is listed with."""

    def surfaced_by_author(self, post: Post, project: str, since: datetime) -> int:
        """How often the post's author was surfaced after `since`, on its platform and for any
        project. Zero if this post has itself surfaced for this project."""

    def latest(self, query: Query) -> Iterator[Evaluation]:
        """Best first, and in order of arrival where scores are equal."""

    def count(self, query: Query) -> int:
        """How many evaluations the query selects, its limit aside."""

    def evaluations(self, ids: Sequence[int]) -> list[Evaluation]:
        """Those of the evaluations that exist, latest or not, in that order."""

    def close(self) -> None: ...


@runtime_checkable
class LabelStore(Protocol):
    """A store that keeps labels implements this too. They belong to a candidate, and go when its
    post is erased. With any other store, labels reach the drafter and are then forgotten."""

    def save_labels(self, labels: Mapping[int, Sequence[Label]]) -> None:
        """Set these labels of each candidate. Its other labels, and its corrections, stand."""

    def correct_label(
        self, evaluation: Evaluation, name: str, value: str | None, now: datetime
    ) -> None:
        """Override a label or, given None, stop doing so. Retention then spares the post."""

    def corrected(self, project: str, name: str, limit: int) -> list[Evaluation]:
        """The latest evaluations of the posts whose label was corrected, last corrected first."""


@runtime_checkable
class ThreadStore(Protocol):
    """A store that keeps threads implements this too. With any other, no thread is followed, and a
    reply to the team is judged like any post."""

    def related_posts(self, project: str, posts: Sequence[Post]) -> list[Post]:
        """Of the project's stored posts: one from each thread that these name, and then their
        parents. Their text may be left out."""

    def identify(self, posts: Sequence[Post]) -> list[Post]:
        """Give a file's posts, and their parents, the ids that `add_posts` would store them by."""

    def mark_replies(self, dossier: Dossier, posts: Sequence[Post], *, relevant: bool) -> set[int]:
        """In these posts' threads, mark what the team has answered, and return the new follow-ups.

        Those get the label `reply_to: team`, count as changed, and wait again if they were dropped.
        `relevant` says that these posts are about to be recorded as relevant.
        """

    def threads_to_follow(self, dossiers: Sequence[Dossier], since: datetime) -> list[Thread]:
        """Those from live sources, active since then, with a post that is relevant or waiting."""

    def threads_of(self, evaluations: Sequence[Evaluation]) -> dict[int, list[int]]:
        """For each one's id, the evaluations of its thread for its project, in order."""
