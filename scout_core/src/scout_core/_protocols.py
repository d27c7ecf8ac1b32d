"""How the pipeline works with components.

Judges, drafters and critics take a batch and return one answer for each item, in order. An answer
must not depend on what else is in the batch. A `ScoutError` stops the scan, keeping its work so
far. Any other exception fails only the items that raise it.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from datetime import datetime
from threading import Event
from typing import Protocol, runtime_checkable

from attrs import field, frozen

from ._records.dossier import Dossier, Hits
from ._records.drafts import Draft
from ._records.posts import Batch, Post, Thread
from ._records.verdicts import Case, Critique, Failed, Judgment, Postponed, Proposal, Violation


@frozen(kw_only=True)
class Fetch:
    """What a source is asked for."""

    dossiers: Sequence[Dossier]
    """The projects that it serves, whose keywords make its searches."""
    since: datetime
    """How far to look back where there is no cursor."""
    cursor: str | None = None
    may_match: Callable[[str], bool] | None = None
    """With the prefilter on, a quick test of a post's text and links. Where it says no, the source
    need not build the post, unless it is a reply from one of a dossier's `team`."""
    follow: bool = False
    """Whether a stream should stay open once it has caught up."""
    stop: Event = field(factory=Event)
    """Once this is set, return promptly."""
    threads: Callable[[], Sequence[Thread]] = tuple
    """Gives the threads to follow, on any platform, as of the last batch. A source delivers every
    post of those that it can read, keyword or not, and sets each one's `thread_id`."""


class Source(Protocol):
    live: bool
    """Whether it reads a service. Only such posts are pruned after `retention_days`."""

    def fetch(self, request: Fetch) -> Iterator[Batch]:
        """Yield what came after the cursor. Repeating a post is harmless, and missing one is not.

        Each batch is committed before the next is asked for. Raise `SourceError` on failure.
        """


class Matcher(Protocol):
    """Finds the words of several dossiers at once. Several threads may call it."""

    def may_match(self, text: str) -> bool:
        """Return False only if no keyword, strong or weak, is in the text."""

    def match(self, post: Post) -> Mapping[str, Hits]:
        """The hits for each project that has any."""


class Judge(Protocol):
    def judge(self, cases: Sequence[Case]) -> Sequence[Judgment | Failed | Postponed]: ...


@runtime_checkable
class Ranker(Protocol):
    """A judge that may not get to every case implements this too, to be given the best first."""

    def promise(self, cases: Sequence[Case]) -> Sequence[float]: ...


@runtime_checkable
class Preparer(Protocol):
    """A judge that can work in other threads implements this too, to start on the next batch
    early."""

    def preparing(self, cases: Sequence[Case]) -> AbstractContextManager[None]:
        """Start work on these cases. The scan finishes its current batch inside this context."""


class Drafter(Protocol):
    """Writes drafts. An optional attribute, `critic`, names its default critic."""

    def draft(self, cases: Sequence[Case]) -> Sequence[Proposal | Failed | Postponed]:
        """Propose a reply to each relevant case, or a draft whose posture is `abstain`."""


class Critic(Protocol):
    def critique(
        self, drafts: Sequence[tuple[Case, Draft]]
    ) -> Sequence[Critique | Failed | Postponed]: ...


class Gate(Protocol):
    def check(self, case: Case, draft: Draft) -> Sequence[Violation]:
        """Every rule that the draft breaks. A scan holds the store's write lock, so be quick."""
