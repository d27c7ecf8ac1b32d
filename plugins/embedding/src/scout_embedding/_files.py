"""Finds the model's files: in a folder that the user names, in the cache, or on the hub."""

import hashlib
from pathlib import Path

from attrs import frozen

from scout_core import ConfigError, ScoutError, Workspace, log

from ._settings import Settings

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_TOKENIZER = "tokenizer.json"
_WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_WITHOUT = "To judge without a model, use `--evaluator keywords`."


@frozen
class ModelFiles:
    name: str
    weights: Path
    tokenizer: Path

    def pins(self) -> dict[str, str]:
        return {
            "embedding_model": self.name,
            "embedding_sha256": _sha256(self.weights),
            "tokenizer_sha256": _sha256(self.tokenizer),
        }

    def unusable(self, error: Exception) -> ScoutError:
        return ScoutError(
            f"the embedding model in {self.tokenizer.parent} cannot be run: {error}\n"
            f"Replace that folder, or name another as `embedding.model` in scout.yaml. {_WITHOUT}"
        )


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def find_model(workspace: Workspace) -> ModelFiles | None:
    """The model, if it is on this machine. Never uses the network."""
    if named := workspace.section(Settings).model:
        return _in_folder(workspace.root / Path(named).expanduser())
    from huggingface_hub import try_to_load_from_cache

    match [try_to_load_from_cache(REPOSITORY, file) for file in (_WEIGHTS[0], _TOKENIZER)]:
        case [str(weights), str(tokenizer)]:
            return ModelFiles(REPOSITORY, Path(weights), Path(tokenizer))
    return None


def _in_folder(folder: Path) -> ModelFiles:
    weights = next((folder / name for name in _WEIGHTS if (folder / name).is_file()), None)
    if weights is None or not (folder / _TOKENIZER).is_file():
        raise ConfigError(
            f"scout.yaml: embedding.model: {folder} is not a folder with {_TOKENIZER} and one of "
            f"{', '.join(_WEIGHTS)}. Leave the key out to download {REPOSITORY}. {_WITHOUT}"
        )
    return ModelFiles(folder.resolve().name, weights, folder / _TOKENIZER)


def download_model() -> ModelFiles:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils import logging

    log.info("Downloading the embedding model %s (23 MB). This happens once.", REPOSITORY)
    logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    try:
        tokenizer, weights = (hf_hub_download(REPOSITORY, f) for f in (_TOKENIZER, _WEIGHTS[0]))
    except Exception as error:  # The hub's client lets its transport's errors through.
        raise ScoutError(
            f"the embedding model is not on this machine, and downloading it failed "
            f"({type(error.__cause__ or error).__name__}).\n"
            f"Try again when online, or copy {_TOKENIZER} and {_WEIGHTS[0]} from {REPOSITORY} on "
            f"Hugging Face into a folder, and name it in scout.yaml as "
            f"`embedding: {{model: FOLDER}}` (the setting embedding.model). {_WITHOUT}"
        ) from error
    return ModelFiles(REPOSITORY, Path(weights), Path(tokenizer))
