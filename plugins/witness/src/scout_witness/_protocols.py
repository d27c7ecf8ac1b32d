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
    """Any JSON. It is all that the house sees."""
    expected: Any = None
    """The one acceptable answer. With None, the process is asked to assess the answer."""
    id: str = ""
    """For the ledger, which holds a hash of the content and not the content."""


@frozen
class Round:
    requests: tuple[Request, ...]
    """The work, whose consequences the house receives."""
    probes: tuple[Request, ...]
    """Put to copies of the house afterwards, with no consequences."""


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
    """One instance serves every history and every control, so `restore` must forget all else.

    A method raises `HouseFault` to end one history, or `ScoutError` to end the run.
    """

    def machinery(self) -> Mapping[str, str]:
        """The hash of each fixed part, by name. Asked after every round."""

    def models(self) -> Mapping[str, str]:
        """The hash of each learned component that it loads, by name. Asked after every round."""

    def restore(self, state: State, seed: int) -> None:
        """Start afresh from this state: its own, or one that was withheld from or replaced."""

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
        """One history over the declared horizon. The same seed must give the same one."""

    def assess(self, request: Request, answer: Any, state: Callable[[], State]) -> Outcome:
        """Asked only about a request with no `expected` answer."""

    def close(self) -> None: ...
