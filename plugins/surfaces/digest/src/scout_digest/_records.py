"""Defines what a renderer is given.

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
    """Holds the start of a text, which is nearly always all of it."""

    text: str
    omitted: int = 0
    """This counts the characters that were cut off."""
    marks: tuple[tuple[int, int], ...] = ()
    """Each mark is the start and end of a highlight. They are in order, and do not overlap."""

    def runs(self) -> Iterator[tuple[str, bool]]:
        """Yield the text in pieces, each with whether it is marked."""
        done = 0
        for start, end in self.marks:
            yield self.text[done:start], False
            yield self.text[start:end], True
            done = end
        yield self.text[done:], False


@frozen(kw_only=True)
class Copy:
    """Names another post that has the same text as an entry."""

    id: int
    author: str
    platform: str
    url: str


@frozen(kw_only=True)
class Passage:
    """Holds a part of the project's docs that may answer a post. Nobody has accepted it."""

    title: str
    source: str
    url: str
    text: Excerpt
    likely: bool
    """This is true if the passage is likely to be the answer."""


@frozen(kw_only=True)
class Entry:
    id: int
    """This is the evaluation's id, which `scout why` and `scout grade` take."""
    status: Status
    score: float
    author: str
    platform: str
    created_at: datetime | None
    """The time is in the operator's zone."""
    url: str
    """The address is percent-encoded http(s), or else empty."""
    post: Excerpt
    """The post is marked where a keyword matched."""
    parent: Excerpt | None
    keywords: tuple[str, ...]
    why_matched: str
    draft: Excerpt | None
    """The draft is whole, and marked where a model wrote it. A `pending` one is not yet usable."""
    facts: tuple[Fact, ...]
    why_no_draft: str
    edited: bool
    answered: bool
    copies: tuple[Copy, ...]
    """These are the first few of `copy_count` copies."""
    copy_count: int
    corrected: bool = False
    """This is true if `draft` is an operator's correction."""
    attribution: str = ""
    """This credit must be shown with the post, because its licence asks for it."""
    reply_warning: str = ""
    """The operator should read this before replying on the post's platform."""
    passages: tuple[Passage, ...] = ()
    """Passages come best first, and only where there is no draft."""
    scout_url: str = ""
    """This is the post's address in the web UI, if that is installed."""
    follow_up: bool = False
    """This is true if the post replies to the team."""
    rival: str = ""
    """The post wants an alternative to this rival, or compares it with the project."""
    reply_rank: int | None = None
    """This ranks the project's entries that need a reply. It is None for the others."""


@frozen(kw_only=True)
class Project:
    """Holds one project's entries, best first within each group."""

    slug: str
    title: str
    ready: tuple[Entry, ...] = ()
    pending: tuple[Entry, ...] = ()
    """Their drafts wait for an operator's approval."""
    undrafted: tuple[Entry, ...] = ()
    more: int = 0
    """This counts the relevant posts that there was no room for."""

    @property
    def entries(self) -> tuple[Entry, ...]:
        return self.ready + self.pending + self.undrafted

    @property
    def total(self) -> int:
        """Count the relevant posts, whether or not they are shown."""
        return self.more + sum(1 + entry.copy_count for entry in self.entries)


@frozen(kw_only=True)
class Digest:
    period: str
    """This names the time covered, such as `Sunday 1 March 2026`."""
    projects: tuple[Project, ...]
    notices: tuple[str, ...] = ()
    """The operator should read these first. One may say that a source is failing."""

    @property
    def total(self) -> int:
        return sum(project.total for project in self.projects)


class Renderer(Protocol):
    """A renderer's factory takes the workspace."""

    suffix: str
    """Its files' names end with this, such as `.html`."""

    def render(self, digest: Digest) -> str: ...
