"""Edits a workspace's dossiers and its scout.yaml."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from scout_core import (
    ConfigError,
    Dossier,
    Workspace,
    canonical_json,
    read_dossier,
    read_yaml,
    sha256,
    structure,
)

from ._data import as_data, as_typed, normalized
from ._file import EditConflict, editing, locked


def edit_dossier(
    workspace: Workspace,
    project: str,
    change: Callable[[Dossier], Dossier],
    *,
    revision: str | None = None,
    comments: Mapping[str, str] | None = None,
) -> Dossier:
    """Save and return what `change` makes of the dossier as it is now.

    Given the `revision` that the caller read, this raises `EditConflict` if the dossier has changed
    since. `comments` maps a list's item to a comment, which is added and removed with that item.
    An invalid result raises `ConfigError`. After any error the file is as it was.
    """
    with locked(workspace), editing(path := _path_of(workspace, project)) as file:
        before = structure(file.data, Dossier, path)
        if revision not in (None, before.revision):
            raise EditConflict(path)
        try:
            wanted = change(before)
        except ValueError as error:  # A record checks its fields when it is made.
            raise ConfigError(f"{path}: {error.args[0]}") from error
        file.change(as_typed(file.data, as_data(before), as_data(wanted)), comments or {})
        after = read_dossier(file.copy)
        found = workspace.hooks.scout_check_dossier(dossier=after)
        if problems := [f"{path}: {problem}" for each in found for problem in each]:
            raise ConfigError("\n".join(problems))
        return after


def edit_config(
    workspace: Workspace, change: Callable[[dict[str, Any]], object], *, revision: str | None = None
) -> None:
    """Save scout.yaml with what `change` does, in place, to the settings that the file gives.

    The settings are dicts, lists and strings. Keys have their usual spelling, and a list is a list
    even where the file gives its one item alone. `revision` comes from `config_revision`.
    Errors are as for `edit_dossier`. A workspace that has read its config keeps the old one.
    """
    with locked(workspace), editing(path := workspace.root / "scout.yaml") as file:
        if revision not in (None, _revision(file.data)):
            raise EditConflict(path)
        config = workspace.at(file.copy.parent).config
        before, wanted = normalized(file.data, config), normalized(file.data, config)
        change(wanted)
        file.change(as_typed(file.data, before, as_data(wanted)), {})
        _ = workspace.at(file.copy.parent).config


def config_revision(workspace: Workspace) -> str:
    """Names what scout.yaml says now. As with a dossier's revision, comments do not count."""
    path = workspace.root / "scout.yaml"
    return _revision(read_yaml(path) if path.exists() else {})


def _revision(data: object) -> str:
    return sha256(canonical_json(data))


def _path_of(workspace: Workspace, project: str) -> Path:
    """A fault in another project's dossier does not stand in the way."""
    for path in sorted((workspace.root / "dossiers").glob("[!.]*")):
        if path.suffix.lower() in (".yaml", ".yml"):
            with suppress(ConfigError):
                if structure(read_yaml(path), Dossier, path).project == project:
                    return path
    workspace.dossier(project)  # This raises the error that names the cause.
    raise EditConflict(workspace.root / "dossiers")
