"""A throwaway workspace, for trying settings without touching the user's data."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from ._errors import ConfigError
from ._reading.structure import with_plain_keys
from ._reading.yaml_text import read_yaml
from ._workspace import Workspace

_KEYS_LEFT_OUT = ("store", "sources")
_DATA = ("scout.yaml", "dossiers", "digests", "evidence", "contracts")


@contextmanager
def scratch_workspace(
    workspace: Workspace, *overlays: Mapping[str, Any], origin: str
) -> Iterator[Workspace]:
    """Open a temporary workspace with these overlays on its settings, and an empty store.

    It sees the folders that settings may name, such as prompts, and has no dossier or source. A
    null in an overlay restores a default. Errors in the settings are reported against `origin`.
    """
    own = workspace.root / "scout.yaml"
    settings = read_yaml(own) if own.exists() else {}
    for overlay in overlays:
        settings = _merged(settings, overlay)
    kept = {key: value for key, value in settings.items() if _plain(key) not in _KEYS_LEFT_OUT}
    # Windows cannot delete a database that another thread still has open.
    with TemporaryDirectory(prefix="scout-scratch-", ignore_cleanup_errors=True) as folder:
        root = Path(folder)
        (root / "dossiers").mkdir()
        config = root / "scout.yaml"
        config.write_bytes(yaml.safe_dump(_anchored(kept, workspace.root), encoding="utf-8"))
        for path in workspace.root.absolute().iterdir() if workspace.root.is_dir() else ():
            if path.is_dir() and path.name not in _DATA:
                _link_folder(root / path.name, path)
        with workspace.at(root) as scratch:
            try:
                _ = scratch.config
            except ConfigError as error:
                raise ConfigError(str(error).replace(str(config), origin)) from error
            yield scratch


def _link_folder(link: Path, folder: Path) -> None:
    if sys.platform == "win32":  # There, only an administrator may make a symbolic link.
        import _winapi

        _winapi.CreateJunction(str(folder), str(link))
    else:
        link.symlink_to(folder)


def _plain(key: str) -> str:
    [plain] = with_plain_keys({key: ""})
    return plain


def _merged(base: Any, overlay: Any) -> Any:
    if not (isinstance(base, Mapping) and isinstance(overlay, Mapping)):
        return overlay
    merged, spellings = dict(base), {_plain(key): key for key in base}
    for key, value in overlay.items():
        key = spellings.get(_plain(key), key)
        merged[key] = _merged(base.get(key), value)
    return merged


def _anchored(value: Any, root: Path) -> Any:
    """Rewrite relative paths that leave the workspace, so that they lead to the same place."""
    if isinstance(value, dict):
        return {key: _anchored(item, root) for key, item in value.items()}
    if isinstance(value, str) and value.startswith("../"):
        return str(root.absolute() / value)
    return value
