"""Keeps an empty store from silently taking the place of one that was lost or misnamed."""

from contextlib import suppress
from pathlib import Path

from scout_core import ConfigError, StoreError, Workspace

from ._database import Database

_DEFAULT_FILE = "scout.db"


def note_use(workspace: Workspace) -> None:
    if (marker := _marker(workspace)) and not marker.exists():
        # A read-only folder may use a store on a server, and a watch may outlive its config.
        with suppress(OSError, ConfigError):
            if _uses_its_own_store(workspace):
                marker.parent.mkdir(exist_ok=True)
                marker.touch()


def refuse_to_replace(workspace: Workspace, db: Database) -> None:
    # The signs are read first, because another process may be making the store at this moment.
    is_missing = _has_had_a_store(workspace, db) and not db.holds_workspace()
    if is_missing and _uses_its_own_store(workspace):
        command = workspace.command
        raise StoreError(
            f"there is no store at {db.name}, though this workspace has had one. Check `store` in "
            f"scout.yaml, where a file's path starts from the workspace. `{command} store restore "
            f"FILE` brings back a backup, and `{command} store create` starts an empty store."
        )


def _uses_its_own_store(workspace: Workspace) -> bool:
    """A run that overrides `store`, as a dry run does, has asked for the store that it gets."""
    return workspace.config.store == workspace.at(workspace.root).config.store


def _has_had_a_store(workspace: Workspace, db: Database) -> bool:
    """Release 0.1.0 left no marker, so the files that its scans wrote count too."""
    root, marker = workspace.root, _marker(workspace)
    default = root / _DEFAULT_FILE
    is_elsewhere = default.exists() and default.resolve() != Path(db.name).resolve()
    return bool(marker and marker.exists()) or is_elsewhere or any(root.glob("digests/latest.*"))


def _marker(workspace: Workspace) -> Path | None:
    """A scratch workspace links to another's folder, and has no marker of its own."""
    folder = workspace.root / ".scout"
    return None if folder.is_symlink() else folder / "has-store"
