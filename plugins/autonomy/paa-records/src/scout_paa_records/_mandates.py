"""What a PAA document is filed under."""

from collections.abc import Mapping
from dataclasses import asdict
from datetime import datetime
from typing import Any

from attrs import frozen

from scout_core import ConfigError, Identity, Profile, Workspace
from scout_paa.api import AutonomyError, Declaration, events, position

type Document = dict[str, Any]


@frozen
class Mandate:
    """One version of a task, and one of its scopes or none."""

    declaration: Declaration
    scope: str | None = None

    @classmethod
    def over(cls, declaration: Declaration, project: str) -> "Mandate | None":
        """Return the mandate over a project, or None if the task has scopes and none for it."""
        scope = None if None in declaration.scopes else project
        return cls(declaration, scope) if scope in declaration.scopes else None

    @property
    def promotion(self) -> Mapping[str, Any]:
        return dict(self.declaration.content["promotion"])

    def covers(self, project: str) -> bool:
        return self.scope in (None, project)

    def declares(self, identity: Identity) -> bool:
        declared = self.declaration.content["evaluators"]
        return identity.profile is not None and evaluator_of(identity.profile) in declared

    def fields(self) -> Document:
        task, version = self.declaration.task, self.declaration.version
        return {"task": task, "declaration_version": version, "scope": self.scope}


def evaluator_of(profile: Profile) -> Document:
    kind, _, ref = profile.evaluation_basis.partition(":")
    return asdict(profile) | {"evaluation_basis": {"kind": kind, "ref": ref}}


def mandate_for(workspace: Workspace, task: str, scope: str | None) -> Mandate:
    """The declaration in force. Raises `ConfigError` if it has no such scope, or fails to load."""
    try:
        found = position(workspace, task, scope)
    except AutonomyError as error:
        raise ConfigError(str(error)) from error
    if found.problem:
        raise ConfigError(found.problem)
    return Mandate(found.declaration, scope)


def last_demotion(workspace: Workspace, mandate: Mandate) -> datetime | None:
    """Demotions under every version count, so that a new declaration does not erase one."""
    promoted = mandate.promotion["to"]
    times = [
        datetime.fromisoformat(each.created_at)
        for each in events(workspace, task=mandate.declaration.task)
        if each.event == "position_changed" and each.from_position == promoted
        if each.scope is None or mandate.covers(each.scope)
    ]
    return max(times, default=None)
