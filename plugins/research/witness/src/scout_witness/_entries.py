"""The lines of a ledger. A step is one round of one history, and ends with a `Step` line."""

from typing import Any, Literal, get_args

from attrs import frozen

from ._hashing import RECORDS

type Arm = Literal["work", "house", "withheld", "replaced", "seed", "carried", "predecessor"]
type Given = Literal["requests", "probes", "consequences", "edit", "reported"]
type Ending = Literal["finished", "failed", "abandoned"]


@frozen
class Attempt:
    """A run, or with no `run` a declaration that has none, as the journal lists it."""

    run: int | None
    name: str
    label: str
    declaration: str
    status: str
    verdicts: dict[str, str]
    cause: str = ""


@frozen
class Start:
    run: int
    declaration: str
    house: str
    """This is the identity that the house's plugin declares."""
    at: str
    earlier: tuple[Attempt, ...]


@frozen
class Resume:
    at: str


@frozen
class Item:
    sha256: str
    id: str = ""
    expected: Any = None
    verbatim: bool = False
    """Whether the house's state held this text word for word."""


@frozen
class Input:
    what: Given
    role: str
    classed: Literal["external", "internal"]
    items: tuple[Item, ...] = ()


@frozen
class Read:
    """A state was loaded, and answered the last requests or probes."""

    arm: Arm
    state: str
    """The digest of its manifest, without the derived views."""
    answers: tuple[Any, ...]
    accepted: tuple[bool, ...]


@frozen
class Transition:
    by: Literal["house", "another hand"]
    changes: dict[str, str | None]
    state: str


@frozen
class Spent:
    calls: int = 0
    seconds: float = 0
    cost: float = 0

    def __add__(self, other: "Spent") -> "Spent":
        return Spent(self.calls + other.calls, self.seconds + other.seconds, self.cost + other.cost)


@frozen
class Step:
    history: int
    round: int
    spent: Spent
    stopped: str = ""
    """This says why the history stopped, if it did."""


@frozen
class End:
    status: Ending
    at: str
    cause: str
    verdicts: dict[str, Any]


type Event = Input | Read | Transition
type Entry = Start | Resume | Input | Read | Transition | Step | End

_KINDS: dict[str, type[Entry]] = {cls.__name__.lower(): cls for cls in get_args(Entry.__value__)}


def line_of(entry: Entry) -> dict[str, Any]:
    return {"kind": type(entry).__name__.lower(), **RECORDS.unstructure(entry)}


def entry_of(line: dict[str, Any]) -> Entry:
    return RECORDS.structure(line, _KINDS[line.pop("kind")])
