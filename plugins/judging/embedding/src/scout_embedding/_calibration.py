"""All that was fitted for an embedding model. `scout calibrate` writes the records."""

import json
from collections.abc import Mapping
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path
from weakref import WeakKeyDictionary

from attrs import asdict, frozen

from scout_core import Workspace, canonical_json, log, read_yaml, sha256, structure

from ._embedder import Embedder, KeptEmbedder

type Weights = Mapping[str, float]

_DEFAULT = "all-MiniLM-L6-v2.json"
_FOUND: WeakKeyDictionary[Embedder, "Calibration"] = WeakKeyDictionary()


@frozen(kw_only=True)
class Hyperparameters:
    """The fitter takes these as given. They were compared on projects left out of the fit."""

    keyword_discount: float = 0.9
    """How much of a keyword's direction is taken out of the dossier, since every hit shares it."""
    field_discount: float = 0.3
    """The same, when a post or a dossier is compared with the broad fields."""
    rare_word_discount: float = 0.7
    """That for a post whose keyword the model reads in pieces, and so may take for anything."""
    field_noise: float = 0.08
    """Any one text is about this close to some field."""
    neighbours: int = 8
    near_copy: float = 0.7
    """A hit this close to a post only repeats it, and so is no neighbour."""
    centring: float = 0.5
    """How much of the hits' mean is taken out before neighbours are found."""
    isolation: float = 0.3
    """A post whose neighbours' cosines sum to this gives them half their full weight."""
    smoothing: float = 0.9
    few_hits: int = 8
    """A profile of this many hits counts half."""
    miss_cost: float = 1.3
    """The cost of dropping a relevant hit, where that of keeping an irrelevant one is 1."""


@frozen(kw_only=True, eq=False)
class Calibration:
    embedding_sha256: str
    embedding_model: str = ""
    """A name on Hugging Face covers the model's ONNX file and its PyTorch file alike."""
    embedding_recipe: str = ""
    hyperparameters: Hyperparameters
    weights: Mapping[str, Mapping[str, float]]
    """For each stage of the judge, and for the fact matcher, the weight of each feature."""

    def fits(self, pins: Mapping[str, str]) -> bool:
        named = "/" in self.embedding_model and self.embedding_model == pins.get("embedding_model")
        same = named or self.embedding_sha256 == pins.get("embedding_sha256")
        return same and self.embedding_recipe == pins.get("embedding_recipe", "")

    @cached_property
    def sha256(self) -> str:
        return sha256(canonical_json(asdict(self)))


def calibration_of(embedder: Embedder) -> Calibration:
    """The model's own record, or the default model's, with a warning, if it has none."""
    if not isinstance(embedder, KeptEmbedder):
        return own_calibration(embedder.pins, None) or _records()[_DEFAULT]
    if embedder not in _FOUND:
        if not (own := own_calibration(embedder.pins, embedder.workspace)):
            log.warning("%s", uncalibrated(embedder.pins))
        _FOUND[embedder] = own or _records()[_DEFAULT]
    return _FOUND[embedder]


def own_calibration(pins: Mapping[str, str], workspace: Workspace | None) -> Calibration | None:
    """The workspace's record comes before one that Scout ships."""
    path = workspace and calibration_path(workspace, pins)
    local = [structure(read_yaml(path), Calibration, path)] if path and path.exists() else []
    return next((each for each in (*local, *_records().values()) if each.fits(pins)), None)


def calibration_path(workspace: Workspace, pins: Mapping[str, str]) -> Path:
    name = pins.get("embedding_model", "").rpartition("/")[2]
    return workspace.root / "calibrations" / f"{name}.json"


def calibration_pins(embedder: Embedder) -> dict[str, str]:
    """A user can fit a record again, so a verdict must say which it rested on."""
    calibration = calibration_of(embedder)
    is_default = calibration is _records()[_DEFAULT]
    return {} if is_default else {"embedding_calibration": calibration.sha256}


def uncalibrated(pins: Mapping[str, str]) -> str:
    return (
        f"the embedding model {pins.get('embedding_model')} is not calibrated, so its scores and "
        "choices of facts use another model's weights and may be far off. Fit its own with "
        "`scout calibrate FOLDER...`."
    )


def fitted_weights(embedder: Embedder, name: str) -> Weights:
    """The weights that were fitted under this name for the embedder's model, such as `facts`."""
    if name not in (weights := calibration_of(embedder).weights):
        log.warning(
            "the calibration of %s has no weights for %s, so another model's are used. Give "
            "`scout calibrate` a folder that is labelled with them.",
            embedder.pins.get("embedding_model"),
            name,
        )
    return weights.get(name) or _records()[_DEFAULT].weights[name]


@cache
def _records() -> dict[str, Calibration]:
    return {
        file.name: structure(json.loads(file.read_bytes()), Calibration, file.name)
        for file in (files(__package__) / "calibrations").iterdir()
    }
