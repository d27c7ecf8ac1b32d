"""The declaration files: those that Scout ships, and the workspace's `contracts/paa`."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml
from attrs import frozen

from scout_core import ConfigError, Workspace, canonical_json, read_yaml

from ._records import Declaration

_SHIPPED = files("scout_contracts") / "paa"
_MOST_BYTES = 11_000_000  # Past the size that `read_yaml` refuses.
_ACTIVE = re.compile(rb"deployment\W+active")


@frozen
class File:
    path: Path
    declaration: Declaration | None
    """It has a task and a version. The rest is unchecked."""
    fault: str = ""

    @property
    def asks_for_enforcement(self) -> bool:
        """This searches the raw bytes, so that a file which does not parse still fails closed."""
        with suppress(OSError), self.path.open("rb") as file:
            return bool(_ACTIVE.search(file.read(_MOST_BYTES).replace(b"\0", b"")))  # UTF-16
        return False


@cache
def shipped() -> Mapping[str, Declaration]:
    texts = sorted(each.read_bytes() for each in _SHIPPED.iterdir())
    found = (Declaration(yaml.load(text, yaml.CSafeLoader)) for text in texts)
    return {each.task: each for each in found}


def copy_shipped(workspace: Workspace) -> None:
    (folder := folder_of(workspace)).mkdir(parents=True, exist_ok=True)
    present = newest_files(workspace)
    for each in _SHIPPED.iterdir():
        if _task_named(each.name) not in present and not (folder / each.name).exists():
            (folder / each.name).write_bytes(each.read_bytes())


def signature(workspace: Workspace) -> list[object]:
    """Return a value that changes whenever a file does. It is cheap enough for each batch."""
    found: list[object] = []
    for path in _paths(workspace):
        with suppress(OSError):
            found.append((path.name, (stat := path.stat()).st_size, stat.st_ctime_ns))
    return found


def newest_files(workspace: Workspace) -> dict[str, File]:
    """For each task, the file with its highest version, or else one that cannot be read."""
    newest: dict[str, File] = {}
    for file in map(_read, _paths(workspace)):
        this = file.declaration
        task = this.task if this else _task_named(file.path.name)
        that = (rival := newest.setdefault(task, file)).declaration
        if this is None or (that and this.version > that.version):
            newest[task] = file
        elif that and this.version == that.version and this.sha256 != that.sha256:
            fault = f"{file.path} and {rival.path.name} both declare {this}; remove one"
            newest[task] = File(file.path, None, fault)
    return newest


def write(workspace: Workspace, declaration: Declaration) -> Path:
    path = folder_of(workspace) / f"{declaration.task}.v{declaration.version}.yaml"
    path.parent.mkdir(parents=True, exist_ok=True)
    text = yaml.safe_dump(dict(declaration.content), sort_keys=False, allow_unicode=True)
    (aside := path.with_name(f".{path.name}")).write_text(text, encoding="utf-8")
    return aside.replace(path)


def agreed_hash(workspace: Workspace, task: str) -> str:
    """The hash of the declaration in force when this folder last agreed with the store.

    It tells a folder that was rolled back from another machine's, which is only behind.
    """
    with suppress(OSError):
        return _note(workspace, task).read_text(errors="replace")
    return ""


def note_agreed_hash(workspace: Workspace, task: str, sha256: str) -> None:
    if agreed_hash(workspace, task) != sha256:
        with suppress(OSError):  # A read-only folder is never rolled back.
            (note := _note(workspace, task)).parent.mkdir(parents=True, exist_ok=True)
            note.write_text(sha256)


def _note(workspace: Workspace, task: str) -> Path:
    return workspace.root / ".scout" / "paa" / task


def folder_of(workspace: Workspace) -> Path:
    return workspace.root / "contracts" / "paa"


def _paths(workspace: Workspace) -> list[Path]:
    paths = folder_of(workspace).glob("[!.]*")
    return sorted(path for path in paths if path.suffix.lower() in (".yaml", ".yml"))


def _task_named(file_name: str) -> str:
    return file_name.partition(".")[0]


def _read(path: Path) -> File:
    try:
        with path.open("rb") as file:
            return _parse(path, file.read(_MOST_BYTES))
    except OSError as error:
        return File(path, None, f"{path}: {error.strerror}")


@lru_cache(maxsize=64)
def _parse(path: Path, text: bytes) -> File:
    try:
        read_yaml(path)  # For its limits and its messages. It leaves numbers as text.
        content: Any = yaml.load(text, yaml.CSafeLoader)
        canonical_json(content).encode()
    except ConfigError as error:
        return File(path, None, str(error))
    except (TypeError, ValueError, yaml.YAMLError) as error:
        return File(path, None, f"{path}: {error}; put quotes around dates and other text")
    match content:
        case {"task": str(), "version": int()}:
            return File(path, Declaration(content))
    return File(path, None, f"{path}: a declaration needs a `task`, and a number as its `version`")
