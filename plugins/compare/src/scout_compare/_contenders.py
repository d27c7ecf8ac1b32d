"""An evaluator with its settings, and the throwaway workspace in which it runs."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml
from attrs import frozen

from scout_core import ConfigError, Workspace, kinds, read_yaml

_OVERLAYS = (".yaml", ".yml")
# Only judging runs, and only on a store of its own.
_KEYS_LEFT_OUT = ("store", "sources", "drafter", "critic", "required_gates")
_DATA = ("scout.yaml", "dossiers", "digests", "evidence", "contracts")


@frozen
class Contender:
    label: str
    settings: dict[str, Any]
    """What its scout.yaml holds."""


def is_evaluator(workspace: Workspace, word: str) -> bool:
    return word.lower().endswith(_OVERLAYS) or word in workspace.registry.names(kinds.JUDGE)


def contender(workspace: Workspace, word: str) -> Contender:
    """From an evaluator's name, or the path of a YAML file to lay over the user's scout.yaml."""
    own = workspace.root / "scout.yaml"
    settings = read_yaml(own) if own.exists() else {}
    if word.lower().endswith(_OVERLAYS):
        overlay = read_yaml(Path(word))
        if not isinstance(overlay, dict):
            raise ConfigError(f"{word}: expected keys of scout.yaml, such as `relevance: keywords`")
    else:
        workspace.find(kinds.JUDGE, word)
        overlay = {"relevance": word}
    merged = _merged(*({key.lower(): each[key] for key in each} for each in (settings, overlay)))
    kept = {key: value for key, value in merged.items() if key not in _KEYS_LEFT_OUT}
    return Contender(word, _anchored(kept, workspace.root))


@contextmanager
def scratch_workspace(workspace: Workspace, contender: Contender) -> Iterator[Workspace]:
    """It sees the folders that settings may name, such as prompts, and none of the data."""
    with TemporaryDirectory(prefix="scout-compare-") as folder:
        root = Path(folder)
        (root / "dossiers").mkdir()
        config = root / "scout.yaml"
        config.write_bytes(yaml.safe_dump(contender.settings, encoding="utf-8"))
        for path in workspace.root.absolute().iterdir() if workspace.root.is_dir() else ():
            if path.is_dir() and path.name not in _DATA:
                (root / path.name).symlink_to(path)
        with workspace.at(root) as scratch:
            try:
                scratch.find(kinds.JUDGE, scratch.config.relevance)
            except ConfigError as error:
                raise ConfigError(str(error).replace(str(config), contender.label)) from error
            yield scratch


def _merged(base: Any, overlay: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(overlay, dict)):
        return overlay
    return base | {key: _merged(base.get(key), value) for key, value in overlay.items()}


def _anchored(value: Any, root: Path) -> Any:
    """A path that leaves the workspace must still lead to the same place."""
    if isinstance(value, dict):
        return {key: _anchored(item, root) for key, item in value.items()}
    if isinstance(value, str) and value.startswith("../"):
        return str(root.absolute() / value)
    return value
