"""Finds the model's files: in a folder that the user names, in the cache, or on the hub."""

import hashlib
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from attrs import field, frozen

from scout_core import ConfigError, ScoutError, Workspace, log

from . import RUNTIME
from ._recipe import Recipe, read_recipe
from ._settings import Settings

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_TOKENIZER = "tokenizer.json"
_ONNX = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_PYTORCH = ("model.safetensors", "pytorch_model.bin")
_SMALL_FILES = re.compile(r"README\.md|[^/]+\.(json|txt|model)|\d+_\w+/[\w.]+")
_WITHOUT = "To judge without a model, use `--evaluator keywords`."


@frozen
class ModelFiles:
    name: str
    weights: Path
    tokenizer: Path
    recipe: Recipe = field(factory=Recipe)

    @property
    def is_onnx(self) -> bool:
        return self.weights.suffix == ".onnx"

    @property
    def is_default(self) -> bool:
        return self.name == REPOSITORY

    def pins(self) -> dict[str, str]:
        outside = self.weights.with_name(f"{self.weights.name}_data")  # A large model's weights.
        return {
            "embedding_model": self.name,
            "embedding_sha256": _sha256(outside if outside.exists() else self.weights),
            "tokenizer_sha256": _sha256(self.tokenizer),
        } | ({"embedding_recipe": self.recipe.pin} if self.recipe.pin else {})

    def unusable(self, error: Exception) -> ScoutError:
        return _unusable(self.tokenizer.parent, error)


def _unusable(folder: Path, error: Exception) -> ScoutError:
    return ScoutError(
        f"the embedding model in {folder} cannot be run: {error}\n"
        f"Replace that folder, or name another as `embedding.model` in scout.yaml. {_WITHOUT}"
    )


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def model_name(workspace: Workspace) -> str:
    return workspace.section(Settings).model or REPOSITORY


def find_model(workspace: Workspace) -> ModelFiles | None:
    """The model, if it is on this machine. Never uses the network."""
    name = model_name(workspace)
    if not _is_on_hub(workspace, name):
        folder = workspace.root / Path(name).expanduser()
        if found := _in_folder(workspace, folder, folder.resolve().name):
            return found
        raise ConfigError(
            f"scout.yaml: embedding.model: {folder} is not a folder with {_TOKENIZER} and one of "
            f"{', '.join(_ONNX + _PYTORCH)}. A model on Hugging Face is named as OWNER/NAME. "
            f"Leave the key out to download {REPOSITORY}. {_WITHOUT}"
        )
    if name != REPOSITORY:
        return _in_folder(workspace, _download_folder(name), name)
    from huggingface_hub import constants

    # The cache's layout is documented, and importing the hub's own look-up slows every scan.
    cached = Path(constants.HF_HUB_CACHE, f"models--{name.replace('/', '--')}", "snapshots")
    weights, tokenizer = (cached / _REVISION / file for file in (_ONNX[0], _TOKENIZER))
    if not (weights.is_file() and tokenizer.is_file()):
        return None
    recipe = Recipe(prefix=workspace.section(Settings).prefix or "")
    return ModelFiles(name, weights, tokenizer, recipe)


def _is_on_hub(workspace: Workspace, name: str) -> bool:
    """`models/mine` is a folder, or a mistake for one, wherever there is a folder `models`."""
    if name == REPOSITORY:
        return not (workspace.root / name).is_dir()
    return bool(_HUB_NAME.fullmatch(name)) and not (workspace.root / name).parent.is_dir()


def _download_folder(name: str) -> Path:
    """Scout's own, since the shared cache may hold a model without its pooling or prefixes."""
    from huggingface_hub import constants

    return Path(constants.HF_ASSETS_CACHE, "scout", name)


def _in_folder(workspace: Workspace, folder: Path, name: str) -> ModelFiles | None:
    if not (folder / _TOKENIZER).is_file():
        return None
    recipe = _recipe(workspace, folder, name)
    weights = _weights(workspace, name, recipe, lambda file: (folder / file).is_file())
    return ModelFiles(name, folder / weights, folder / _TOKENIZER, recipe) if weights else None


def _recipe(workspace: Workspace, folder: Path, name: str) -> Recipe:
    try:
        return read_recipe(folder, name, workspace.section(Settings).prefix)
    except (AttributeError, KeyError, OSError, TypeError, ValueError) as error:
        raise _unusable(folder, error) from error


def _weights(workspace: Workspace, name: str, recipe: Recipe, has: Callable[[str], bool]) -> str:
    """The file to run, or '' if the model has none."""
    if recipe.suits_onnx and (onnx := next(filter(has, _ONNX), "")):
        return onnx
    weights = next(filter(has, _PYTORCH), "")
    if weights and not workspace.registry.names(RUNTIME):
        raise ConfigError(
            f"scout.yaml: embedding.model: {name} cannot be run from ONNX, so it needs the plugin "
            "scout-sentence-transformers, which brings PyTorch. Install Scout with the extra "
            f"[sentence-transformers], or name a model that has onnx/model.onnx. {_WITHOUT}"
        )
    return weights


def download_model(workspace: Workspace) -> ModelFiles:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils import logging

    logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    with _downloading(name := model_name(workspace)):
        if name == REPOSITORY:
            log.info("Downloading the embedding model %s (23 MB). This happens once.", name)
            for file in (_TOKENIZER, _ONNX[0]):
                hf_hub_download(REPOSITORY, file, revision=_REVISION)
        else:
            _download(workspace, name)
    if found := find_model(workspace):
        return found
    raise ConfigError(
        f"scout.yaml: embedding.model: {name} lacks {_TOKENIZER}, or weights in one file that "
        f"Scout can run. Name a model that was made for sentence-transformers. {_WITHOUT}"
    )


def _download(workspace: Workspace, name: str) -> None:
    """The weights come last, so a folder that has them is whole."""
    from huggingface_hub import HfApi, hf_hub_download

    about, folder = HfApi().model_info(name), _download_folder(name)
    files = [each.rfilename for each in about.siblings or ()]
    if _TOKENIZER not in files:
        return
    log.info("Downloading the embedding model %s to %s. This happens once.", name, folder)
    for file in filter(_SMALL_FILES.fullmatch, files):
        hf_hub_download(name, file, revision=about.sha, local_dir=folder)
    weights = _weights(workspace, name, _recipe(workspace, folder, name), files.__contains__)
    for file in filter(files.__contains__, (f"{weights}_data", weights)):
        hf_hub_download(name, file, revision=about.sha, local_dir=folder)


@contextmanager
def _downloading(name: str) -> Iterator[None]:
    from huggingface_hub.errors import RepositoryNotFoundError

    try:
        yield
    except ScoutError:
        raise
    except Exception as error:  # The hub's client lets its transport's errors through.
        if isinstance(error, RepositoryNotFoundError) and name != REPOSITORY:
            raise ConfigError(
                f"scout.yaml: embedding.model: {name} is neither a folder nor an open model on "
                f"Hugging Face. A private or gated model needs HF_TOKEN. {_WITHOUT}"
            ) from error
        what = f"{_TOKENIZER} and {_ONNX[0]}" if name == REPOSITORY else "its files"
        raise ScoutError(
            f"the embedding model is not on this machine, and downloading it failed "
            f"({type(error.__cause__ or error).__name__}).\n"
            f"Try again when online, or copy {what} from {name} on "
            f"Hugging Face into a folder, and name it in scout.yaml as "
            f"`embedding: {{model: FOLDER}}` (the setting embedding.model). {_WITHOUT}"
        ) from error
