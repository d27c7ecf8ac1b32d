"""Holds a house's state in memory, in a folder, or stored by the hash of each file."""

import hashlib
import shutil
import stat
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from attrs import frozen

from scout_core import ScoutError

from ._declaration import Manifest

MAX_STATE_BYTES = 200_000_000
_EXECUTABLE = "+x"
_NOT_STATE = {".git", "__pycache__"}
"""These folders are left out, because they would keep copies of withheld files."""


class UnusableState(ScoutError):
    """A folder holds something that a state cannot."""


@frozen
class File:
    content: bytes
    executable: bool = False

    @cached_property
    def name(self) -> str:
        return hashlib.sha256(self.content).hexdigest() + _EXECUTABLE * self.executable


type State = dict[str, File]
"""The keys are relative paths, with forward slashes."""


def manifest_of(state: State) -> Manifest:
    return {path: file.name for path, file in sorted(state.items())}


def changes(before: Mapping[str, str], after: Mapping[str, str]) -> dict[str, str | None]:
    """Map each path that differs to its new content's name, or to None if it is gone."""
    names = sorted(before.keys() | after.keys())
    return {name: after.get(name) for name in names if before.get(name) != after.get(name)}


def read_folder(folder: Path) -> State:
    state, size = {}, 0
    for parent, folders, names in folder.walk():
        folders[:] = set(folders) - _NOT_STATE
        for path in (parent / name for name in set(names) - _NOT_STATE):
            name, status = path.relative_to(folder).as_posix(), path.lstat()
            if not stat.S_ISREG(status.st_mode):
                raise UnusableState(f"{name} is a link or a device; a state holds only plain files")
            if (size := size + status.st_size) > MAX_STATE_BYTES:
                raise UnusableState(f"with {name}, the state is over the limit of 200 MB")
            state[name] = File(path.read_bytes(), bool(status.st_mode & stat.S_IXUSR))
    return dict(sorted(state.items()))


def write_folder(folder: Path, state: State) -> None:
    """Leave the folder holding this state and nothing else."""
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    for name, file in state.items():
        if not (path := folder / name).resolve().is_relative_to(folder.resolve()):
            raise UnusableState(f"{name} is outside the state's folder")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(file.content)
        if file.executable:
            path.chmod(0o755)


@frozen
class Objects:
    """Stores each distinct file of a run's states once."""

    folder: Path

    def keep(self, state: State) -> Manifest:
        self.folder.mkdir(exist_ok=True)
        for file in state.values():
            if not (path := self.folder / file.name).exists():
                partial = path.with_suffix(".partial")
                partial.write_bytes(file.content)
                partial.replace(path)
        return manifest_of(state)

    def load(self, manifest: Manifest) -> State:
        state = {}
        for path, name in manifest.items():
            state[path] = File((self.folder / name).read_bytes(), name.endswith(_EXECUTABLE))
            if state[path].name != name:
                raise ScoutError(f"the saved copy of {path} was edited: objects/{name}")
        return state
