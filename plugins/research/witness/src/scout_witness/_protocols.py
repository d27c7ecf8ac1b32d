"""What the harness asks of a house, and of the process that draws its requests."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

from attrs import field, frozen, validators

from ._declaration import Declaration
from ._state import State


class HouseFault(Exception):
    """The house broke down, or broke a rule. Its history stops there, and counts against it."""


@frozen
class Setting:
    declaration: Declaration
    folder: Path
    """Where the declaration's file is. Paths in it are relative to this."""


@frozen
class Request:
    content: Any
    """This is any JSON value, and is all that the house sees."""
    expected: Any = None
    """The one acceptable answer. With None, the process is asked to assess the answer."""
    id: str = ""
    """This names the request in the ledger, which holds only a hash of the content."""


@frozen
class Round:
    requests: tuple[Request, ...]
    """These are the house's work, and it receives their consequences."""
    probes: tuple[Request, ...]
    """These are put to copies of the house afterwards, and have no consequences."""


@frozen
class Outcome:
    accepted: bool
    observed: Any = None
    """What was seen to happen, such as a test's output."""


@frozen
class Consequence:
    request: Any
    answer: Any
    accepted: bool | None
    outcome: Any
    """This, like `accepted`, is None unless the declaration permits such input."""


@frozen
class Reply:
    answer: Any = None
    cost: float = field(default=0, validator=[validators.ge(0), validators.lt(10**12)])
    inputs: tuple[str, ...] = ()
    """The role of each thing that the house took from outside, other than through the harness."""
    models: tuple[str, ...] = ()
    """The sha256 of each learned component that it used."""


class House(Protocol):
    """A system under test.

    One instance serves every history and control, so `restore` must forget all else. A method
    raises `HouseFault` to end one history, or `ScoutError` to end the run.
    """

    def machinery(self) -> Mapping[str, str]:
        """Return the hash of each fixed part, by name. This is called after every round."""

    def models(self) -> Mapping[str, str]:
        """Return the hash of each learned component, by name. This is called after every round."""

    def restore(self, state: State, seed: int) -> None:
        """Start afresh from this state, which may be a control with files withheld or replaced."""

    def handle(self, request: Any) -> Reply: ...

    def receive(self, consequences: Sequence[Consequence]) -> Reply:
        """Learn from a round's work."""

    def rebuild(self) -> Reply:
        """Make the derived views from the rest of the state."""

    def save(self) -> State: ...

    def close(self) -> None: ...


class RequestProcess(Protocol):
    def pins(self) -> Mapping[str, str]:
        """The hash of each program and data set that it draws on, by name."""

    def draw(self, seed: int) -> Sequence[Round]:
        """Draw one history over the declared horizon. The same seed must give the same history."""

    def assess(self, request: Request, answer: Any, state: Callable[[], State]) -> Outcome:
        """Assess an answer. This is called only for a request with no `expected` answer."""

    def close(self) -> None: ...
