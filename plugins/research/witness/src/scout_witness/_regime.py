"""Checks and pins a declaration, together with its house and request process."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

import attrs
from jsonschema import Draft202012Validator

from scout_core import ConfigError, ScoutError, Workspace, log, read_yaml, structure

from . import HOUSE, REQUESTS
from ._bounds import chance_bounds, median_bounds
from ._chain import Mismatch
from ._declaration import Declaration, Pins
from ._hashing import RECORDS, file_digest
from ._protocols import House, RequestProcess, Setting
from ._state import State, changes, manifest_of, read_folder

_PINNED = {
    "models": "the model {} was swapped",
    "machinery": "the machinery {} has changed",
    "requests": "the request process's {} has changed",
    "seed": "{} in the seed state has changed",
    "replacement": "{} in the replacement state has changed",
}


@attrs.frozen
class Regime:
    declaration: Declaration
    folder: Path
    house: House
    process: RequestProcess

    def state(self, name: str) -> State:
        """Read the declared seed or replacement state. With no name, the state is empty."""
        if name and not (self.folder / name).is_dir():
            raise ConfigError(f"state: {self.folder / name} is not a folder")
        return read_folder(self.folder / name) if name else {}

    def pins(self) -> Pins:
        """The hashes of everything that the declaration refers to, as it is now."""
        declared = self.declaration
        machinery = {name: self._hash(name) for name in declared.machinery.files}
        weights = [each for each in declared.learned_components if each.file]
        return Pins(
            seed=manifest_of(self.state(declared.state.seed)),
            replacement=manifest_of(self.state(declared.state.replacement)),
            machinery=machinery | dict(self.house.machinery()),
            requests=dict(self.process.pins()),
            models={each.name: self._hash(each.file) for each in weights} | {**self.house.models()},
        )

    def check_pins(self) -> None:
        then, now = attrs.asdict(self.declaration.pins), attrs.asdict(self.pins())
        faults = [
            fault.format(name)
            for part, fault in _PINNED.items()
            for name in changes(then[part], now[part])
        ]
        if faults:
            raise Mismatch(f"since it was declared, {'; '.join(faults)}")

    def frozen(self) -> str:
        """Return the declaration in canonical form, with its defaults and pins filled in."""
        declared, pins = self.declaration, self.pins()
        # A frozen declaration is being declared again, to repeat its run.
        if declared.pins != Pins():
            self.check_pins()
        known = {each.sha256 for each in declared.learned_components}
        named = {each.name: each.sha256 for each in declared.learned_components}
        for name, found in pins.models.items():
            if found not in known or named.get(name, found) != found:
                raise ScoutError(
                    f"learned_components: the model {name} has the sha256 {found}, "
                    "and is not pinned by it. Pin it, or put the pinned model back."
                )
        pinned = _plain(attrs.evolve(declared, pins=pins))
        return json.dumps(pinned, indent=2, sort_keys=True) + "\n"

    def _hash(self, name: str) -> str:
        if not (path := self.folder / name).is_file():
            raise ConfigError(f"the declaration names {path}, which is not a file")
        return file_digest(path)


@contextmanager
def regime_of(workspace: Workspace, declared: Declaration, folder: Path) -> Iterator[Regime]:
    setting = Setting(declared, folder.resolve())
    with (
        closing(workspace.build(HOUSE, declared.house.plugin, setting)) as house,
        closing(workspace.build(REQUESTS, declared.requests.plugin, setting)) as process,
    ):
        yield Regime(declared, folder, house, process)


def read_declaration(path: Path) -> Declaration:
    declared = structure(read_yaml(path), Declaration, path)
    schema = json.loads((files("scout_contracts") / "witness_declaration.json").read_bytes())
    problems = [
        f"{error.json_path.lstrip('$.')}: {error.message}"
        for error in Draft202012Validator(schema).iter_errors(_plain(declared))
    ]
    if problems := problems or list(_contradictions(declared)):
        raise ConfigError("\n".join(f"{path}: {problem}" for problem in problems))
    for each in declared.learned_components:
        if each.released > declared.cutoff:
            raise ScoutError(
                f"{path}: learned_components: {each.name} was released on {each.released}, "
                f"after the cut-off of {declared.cutoff}. Use an earlier one."
            )
    _warn_if_underpowered(declared)
    return declared


def _plain(declared: Declaration) -> dict[str, Any]:
    plain: dict[str, Any] = json.loads(json.dumps(RECORDS.unstructure(declared)))
    return plain


def _contradictions(declared: Declaration) -> Iterator[str]:
    horizon, predicted = declared.horizon, declared.predictions
    if "requirement" not in declared.external_inputs:
        yield "external_inputs: requests come from outside, so list requirement"
    if declared.budget.rounds_to_learn > horizon.rounds_per_era:
        yield "budget.rounds_to_learn: is more than horizon.rounds_per_era"
    if (predicted.successor_gain is None) != (predicted.successor_score is None):
        yield "predictions: give both successor_gain and successor_score, or neither"
    each_round = horizon.requests_per_round + horizon.probes_per_round
    if (total := declared.requests.histories * len(horizon.rounds) * each_round) > 1_000_000:
        yield f"horizon: the histories hold {total:,} requests and probes; the limit is 1,000,000"


def _warn_if_underpowered(declared: Declaration) -> None:
    count, significance = declared.requests.histories, declared.significance
    best, _ = chance_bounds(count, count, significance)
    needed = max(attrs.astuple(declared.thresholds))
    if best <= needed or median_bounds([1] * count, significance)[0] < 1:
        log.warning(
            "requests.histories: too few (%d). Even if all succeed, the lower bound is %.3f, "
            "and it must be above %g.",
            *(count, best, max(needed, 0.5)),
        )
