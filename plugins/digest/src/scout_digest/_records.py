"""What a renderer is given.

Every string is plain text that strangers may have written. Control characters are spelt out and
lengths are bounded; escaping it for a format is the renderer's job.
"""

from collections.abc import Iterator
from datetime import datetime
from typing import Protocol

from attrs import frozen

from scout_core import Fact, Status


@frozen
class Excerpt:
    """The start of a text, which is nearly always all of it."""

    text: str
    omitted: int = 0
    """How many more characters it has."""
    marks: tuple[tuple[int, int], ...] = ()
    """The start and end of each stretch to highlight, in order and without overlap."""

    def runs(self) -> Iterator[tuple[str, bool]]:
        """The text in pieces, each with whether it is marked."""
        done = 0
        for start, end in self.marks:
            yield self.text[done:start], False
            yield self.text[start:end], True
            done = end
        yield self.text[done:], False


@frozen(kw_only=True)
class Copy:
    """Another post with the same text as an entry's."""

    id: int
    author: str
    platform: str
    url: str


@frozen(kw_only=True)
class Entry:
    id: int
    """The evaluation, as `scout why` and `scout grade` name it."""
    status: Status
    score: float
    author: str
    platform: str
    created_at: datetime | None
    """In the operator's time zone."""
    url: str
    """A percent-encoded http(s) address, or empty."""
    post: Excerpt
    """Marked where a keyword matched."""
    parent: Excerpt | None
    keywords: tuple[str, ...]
    why_matched: str
    draft: Excerpt | None
    """Whole, and marked where a model wrote it. Not ready to use while the status is `pending`."""
    facts: tuple[Fact, ...]
    why_no_draft: str
    edited: bool
    answered: bool
    copies: tuple[Copy, ...]
    """The first few of `copy_count`."""
    copy_count: int


@frozen(kw_only=True)
class Project:
    """One project's entries, best first within each group."""

    slug: str
    title: str
    ready: tuple[Entry, ...] = ()
    pending: tuple[Entry, ...] = ()
    """Their drafts wait for an operator's approval."""
    undrafted: tuple[Entry, ...] = ()
    more: int = 0
    """How many relevant posts there was no room for."""

    @property
    def entries(self) -> tuple[Entry, ...]:
        return self.ready + self.pending + self.undrafted

    @property
    def total(self) -> int:
        """How many relevant posts there are, shown or not."""
        return self.more + sum(1 + entry.copy_count for entry in self.entries)


@frozen(kw_only=True)
class Digest:
    period: str
    """What it covers, such as `Sunday 1 March 2026`."""
    projects: tuple[Project, ...]
    notices: tuple[str, ...] = ()
    """What the operator should know before reading, such as a source that is failing."""

    @property
    def total(self) -> int:
        return sum(project.total for project in self.projects)


class Renderer(Protocol):
    """Its factory takes the workspace."""

    suffix: str
    """How its files' names end, such as `.html`."""

    def render(self, digest: Digest) -> str: ...
