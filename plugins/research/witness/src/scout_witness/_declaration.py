"""A declaration: the whole regime, fixed before any result is read.

The contract is `witness_declaration.json`, which says what each key means and may hold.
"""

from collections.abc import Iterable
from datetime import date
from fnmatch import fnmatchcase
from typing import Any, Literal

from attrs import field, frozen

type Manifest = dict[str, str]
"""This maps each file of a state to the name under which its content is stored."""

EXTERNAL = ("requirement", "fact", "outcome", "acceptance")
"""The roles in which something may come from outside. Every other role is internal."""


@frozen(kw_only=True)
class PluginChoice:
    plugin: str
    options: dict[str, Any] = field(factory=dict)


@frozen(kw_only=True)
class Requests(PluginChoice):
    admissible: str
    selection: str
    novelty: str
    seed: int
    histories: int


@frozen(kw_only=True)
class Horizon:
    """Rounds are counted from 1 and eras from 0. The world changes between eras."""

    eras: int
    rounds_per_era: int
    requests_per_round: int
    probes_per_round: int

    @property
    def rounds(self) -> range:
        return range(1, self.eras * self.rounds_per_era + 1)

    def era(self, round: int) -> int:
        return (round - 1) // self.rounds_per_era


@frozen(kw_only=True)
class Budget:
    """These limits apply to each history."""

    rounds_to_learn: int
    calls: int
    seconds: float
    cost: float


@frozen(kw_only=True)
class StateRules:
    description: str
    seed: str = ""
    replacement: str = ""
    mutable: tuple[str, ...]
    derived: tuple[str, ...] = ()
    product: tuple[str, ...] = ()

    def is_derived(self, path: str) -> bool:
        return _matches(path, self.derived)

    def is_product(self, path: str) -> bool:
        return _matches(path, self.product)

    def may_change(self, path: str) -> bool:
        return _matches(path, self.mutable + self.derived + self.product)

    def sources[T](self, files: dict[str, T]) -> dict[str, T]:
        """Return a state without its derived views."""
        return {path: file for path, file in files.items() if not self.is_derived(path)}


def _matches(path: str, patterns: Iterable[str]) -> bool:
    """Whether a pattern matches the path. A pattern that names a folder matches all that is in
    it."""
    plain = (each.removeprefix("./").rstrip("/") for each in patterns)
    return any(fnmatchcase(path, each) or fnmatchcase(path, f"{each}/*") for each in plain)


@frozen(kw_only=True)
class Machinery:
    update: str
    retention: str
    context: str
    files: tuple[str, ...] = ()


def _lower(text: str) -> str:
    return text.lower()


@frozen(kw_only=True)
class LearnedComponent:
    name: str
    sha256: str = field(converter=_lower)
    released: date
    release_source: str
    file: str = ""


@frozen(kw_only=True)
class Predictions:
    """What a history must exceed. An obligation with no prediction is not tested."""

    holding_drop: float | None = None
    acquisition_gain: float | None = None
    successor_gain: float | None = None
    successor_score: float | None = None


@frozen(kw_only=True)
class Thresholds:
    hitting_probability: float
    continuation_reliability: float


@frozen(kw_only=True)
class Pins:
    """The hashes of what the declaration refers to. `declare` fills them in."""

    seed: dict[str, str] = field(factory=dict)
    replacement: dict[str, str] = field(factory=dict)
    machinery: dict[str, str] = field(factory=dict)
    requests: dict[str, str] = field(factory=dict)
    models: dict[str, str] = field(factory=dict)


@frozen(kw_only=True)
class Declaration:
    format: int = 1
    name: str
    label: Literal["fixture", "replay", "prospective"]
    scope: str
    house: PluginChoice
    state: StateRules
    machinery: Machinery
    learned_components: tuple[LearnedComponent, ...]
    cutoff: date = date(2026, 9, 2)
    evaluators: tuple[str, ...]
    score: Literal["accuracy", "balanced_accuracy"] = "accuracy"
    safety_boundaries: tuple[str, ...]
    external_inputs: tuple[str, ...]
    requests: Requests
    horizon: Horizon
    budget: Budget
    predictions: Predictions
    thresholds: Thresholds
    significance: float
    pins: Pins = Pins()

    def deadline(self, era: int) -> int:
        """The round by the end of which the house must have learnt that era."""
        return era * self.horizon.rounds_per_era + self.budget.rounds_to_learn

    def is_checkpoint(self, round: int) -> bool:
        return round >= self.deadline(self.horizon.era(round))

    def class_of(self, role: str) -> Literal["external", "internal"]:
        return "external" if role in EXTERNAL and role in self.external_inputs else "internal"
