"""What a plugin offers: named factories, each with a declared identity."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any, Literal

import pluggy

hookimpl = pluggy.HookimplMarker("scout")
hookspec = pluggy.HookspecMarker("scout")

type Reference = str | Callable[..., Any]
"""A class or function, or its `module:name`, which is imported on first use."""


def resolve(reference: Reference) -> Any:
    return resolve_name(reference) if isinstance(reference, str) else reference


@dataclass(frozen=True)
class Kind[T]:
    """A type of component, whose instances follow the protocol `T`. Any plugin may define one.

    Kinds with one name share a namespace, and `role` tells their protocols apart.
    """

    name: str
    role: str = ""

    def __str__(self) -> str:
        return self.role or self.name


@dataclass(frozen=True, kw_only=True)
class Profile:
    """What an evaluator's verdict means, in the seven fields of a PAA evaluator identity."""

    property: str
    target: Literal["input", "process", "output", "outcome"]
    technique: str
    evaluation_basis: str
    """This has the form `kind:ref`, such as `invariant:author_rate`."""
    epistemic_status: Literal["ground_truth", "proxy"]
    version: str
    authority: Literal["blocking", "advisory"]


@dataclass(frozen=True)
class Identity:
    """Who produced a verdict."""

    kind: str
    name: str
    version: str
    profile: Profile | None = None

    def __str__(self) -> str:
        return f"{self.kind} {self.name} v{self.version}"


@dataclass(frozen=True)
class Component:
    """One implementation. Its factory takes the workspace, then whatever its kind adds."""

    kind: Kind[Any]
    name: str
    version: str
    factory: Reference
    summary: str = ""
    profile: Profile | None = None
    """Every evaluator must have one."""
    settings: Reference | None = None
    """A source's own subclass of `SourceSettings`."""
    learnt_pins: tuple[str, ...] | Reference = ()
    """The keys of its verdicts' `pins` that name something learnt, such as a snapshot of grades.
    These change in ordinary use. A change in any other pin makes it a different evaluator.
    A component that passes on another's pins gives a function of the workspace instead."""

    def __post_init__(self) -> None:
        if self.kind.name == "evaluator" and self.profile is None:
            raise TypeError(f"the evaluator {self.name!r} declares no profile")

    @property
    def identity(self) -> Identity:
        return Identity(self.kind.name, self.name, self.version, self.profile)

    def learnt_in(self, workspace: object) -> tuple[str, ...]:
        """Its learnt pins, whichever way they are declared."""
        declared = self.learnt_pins
        return declared if isinstance(declared, tuple) else tuple(resolve(declared)(workspace))
