"""Defines what a notifier is given, and how it reports a failure."""

from datetime import datetime
from typing import Literal, Protocol

from attrs import evolve, frozen

from scout_core import Evaluation, Row, ScoutError, plural
from scout_digest.api import Digest, Entry, Project

_PROJECTS_NAMED = 3


@frozen(kw_only=True)
class Message:
    id: str
    """The id is the same on every attempt."""
    kind: Literal["alert", "daily", "burst", "test"]
    created_at: datetime
    digest: Digest
    """The digest has the posts as a person should see them. The notifier must escape its text."""
    evaluations: tuple[Evaluation, ...]
    """These are each project's best hundred, whole and unescaped, for a program to read."""
    rows: tuple[Row, ...] = ()
    """The rows add what operators have made of those evaluations, such as a corrected reply."""

    @property
    def subject(self) -> str:
        """Return one line that holds nothing from a post."""
        if self.kind == "test":
            return "Scout can reach you here. This post is a sample."
        titles = [project.title for project in self.digest.projects]
        whose = ", ".join(titles) if len(titles) <= _PROJECTS_NAMED else f"{len(titles)} projects"
        if self.kind == "burst":
            return f"Burst: {plural(self.digest.total, 'report')} of one problem with {whose}"
        found = f"{plural(self.digest.total, 'new post')} for {whose}"
        return f"Daily digest: {found}" if self.kind == "daily" else found

    @property
    def entries(self) -> list[tuple[Project, Entry]]:
        """Return all entries: replies to the team, then those with a draft, then the best."""
        pairs = [(project, entry) for project in self.digest.projects for entry in project.entries]
        return sorted(
            pairs, key=lambda pair: (not pair[1].follow_up, not pair[1].draft, -pair[1].score)
        )

    def rest(self, shown: int) -> str:
        """Return a line about the posts that are left out if only `shown` entries fit."""
        left = self.digest.total - sum(1 + entry.copy_count for _, entry in self.entries[:shown])
        where = "in the digest, and in scout list."
        if not shown:
            return f"The posts cannot be shown here. They are {where}"
        return f"And {left:,} more {where}" if left else ""

    def bare(self) -> "Message":
        """Return the same message with only its counts."""
        projects = (Project(slug=p.slug, title=p.title, more=p.total) for p in self.digest.projects)
        digest = Digest(period=self.digest.period, projects=tuple(projects))
        return evolve(self, digest=digest, evaluations=(), rows=())


class DeliveryError(ScoutError):
    """A message was not taken, and will be offered again. The text is stored: keep secrets out.

    Args:
        wait: The seconds for which the service asked to be left alone.
        content: It objects to what the message says, and may take one with only counts.
        final: It will take nothing until the operator has acted, so it is not to be asked.
    """

    def __init__(
        self, problem: str, *, wait: float = 0, content: bool = False, final: bool = False
    ) -> None:
        super().__init__(problem)
        self.wait, self.content, self.final = wait, content, final


class Notifier(Protocol):
    """A notifier's factory takes the workspace and its settings.

    The factory contacts nothing, and raises `ConfigError` if a secret is missing.
    """

    def send(self, message: Message) -> None:
        """Return once the service has the message, or raise `DeliveryError`, within two minutes."""
