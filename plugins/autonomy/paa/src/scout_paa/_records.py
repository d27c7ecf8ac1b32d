"""Declarations and positions as plain data. Nothing here does I/O."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any

from attrs import field, frozen, validators

from scout_core import ScoutError, canonical_json, sha256

if TYPE_CHECKING:
    from paa_runtime import AutonomyEvent

INBOUND = "inbound_reply_surfacing"
"""The task that governs a scan."""

AUTOMATIC = "scout:automatic"
"""The actor of a change that no person asked for."""

POSITIONS = ("manual", "hitl", "hotl", "autonomous")


class AutonomyError(ScoutError):
    """The control plane refused, and the history of motions is as it was."""


@frozen(kw_only=True)
class AutonomySettings:
    second_operator: bool = True
    """Whether a promotion's approver must be someone other than its proposer."""
    review_sample: float = field(default=0.1, validator=[validators.gt(0), validators.le(1)])
    """The share of drafts that go to the review queue at hotl."""


def above(position: str, other: str) -> bool:
    return POSITIONS.index(position) > POSITIONS.index(other)


@frozen
class Declaration:
    """One version of a task."""

    content: Mapping[str, Any]
    """This is the document that the schema `paa-task` describes."""
    adopted_at: datetime | None = None
    """This is None until the store holds the declaration."""
    after_event: int = 0
    """This is the last event before it was adopted. Earlier motions were made under other terms."""

    @property
    def task(self) -> str:
        return str(self.content["task"])

    @property
    def version(self) -> int:
        return int(self.content["version"])

    @property
    def deployment(self) -> str:
        return str(self.content["deployment"])

    @property
    def scopes(self) -> tuple[str | None, ...]:
        """Each scope has its own position. A task that declares none has the one scope None."""
        return tuple(self.content.get("scopes", [None]))

    @cached_property
    def sha256(self) -> str:
        """This hashes the parsed content, so that comments and line endings are no change."""
        return sha256(canonical_json(self.content))

    def __str__(self) -> str:
        return f"{self.task} v{self.version}"


@frozen
class Position:
    """Where a task stands in one scope. It is folded from events, and never stored."""

    declaration: Declaration
    scope: str | None
    event: AutonomyEvent | None
    """The latest `position_changed` of exactly this task, version and scope."""
    problem: str = ""
    """Why the position cannot be relied on, if it cannot."""
    meant_active: bool = False
    """Whether a declaration that failed to load asks for enforcement."""

    @property
    def current(self) -> str:
        initial: str = self.declaration.content["initial_position"]
        return self.event.to_position if self.event else initial

    @property
    def effective(self) -> str:
        """The position to act on: with a problem, hitl at most."""
        return "hitl" if self.problem and self.current != "manual" else self.current

    @property
    def enforced(self) -> bool:
        return self.declaration.deployment == "active" or self.meant_active

    @property
    def promoted(self) -> bool:
        """Whether there is anything for a demotion to take back."""
        return bool(self.current == self.declaration.content["demotion"]["from"])

    @property
    def since(self) -> datetime | None:
        """When the position, or else the declaration, last changed."""
        changed = datetime.fromisoformat(self.event.created_at) if self.event else None
        return max(filter(None, [changed, self.declaration.adopted_at]), default=None)

    def as_json(self) -> dict[str, Any]:
        """The form that `paa show` prints."""
        return {
            "task": self.declaration.task,
            "declaration_version": self.declaration.version,
            "deployment": self.declaration.deployment,
            "initial_position": self.declaration.content["initial_position"],
            "scope": self.scope,
            "current_position": self.current,
            "latest_position_event": self.event and self.event.to_json_dict(),
        }

    def __str__(self) -> str:
        return f"{self.declaration} ({self.scope})" if self.scope else str(self.declaration)
