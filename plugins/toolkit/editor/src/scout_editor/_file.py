"""Changes a copy of a file, under a lock, and puts it in the file's place at one stroke."""

import codecs
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from scout_core import ConfigError, ScoutError, Workspace, read_yaml

from ._patch import patched

_BOMS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16le", codecs.BOM_UTF16_BE: "utf-16be"}
_MOST_PASSES = 5
_LOCK_SECONDS = 60


class EditConflict(ScoutError):
    """Someone else changed the file after the caller read it. Nothing was written."""

    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} was changed meanwhile, so nothing was saved; reload and try again"
        )


@contextmanager
def locked(workspace: Workspace) -> Iterator[None]:
    """One thread of one process edits a workspace's files at a time."""
    from filelock import FileLock, Timeout  # It imports asyncio, which is slow.

    workspace.require()
    try:
        with FileLock(workspace.root / ".scout" / "edit.lock", timeout=_LOCK_SECONDS):
            yield
    except Timeout as error:
        raise ScoutError(f"another process is still editing {workspace.root}; try again") from error
    except OSError as error:
        where = error.filename or workspace.root
        raise ScoutError(f"{where}: {error.strerror}, so nothing was saved") from error


class WorkingCopy:
    def __init__(self, copy: Path) -> None:
        self.copy = copy
        self.data: Any = read_yaml(copy)
        """What Scout reads from the copy."""

    def change(self, wanted: Any, comments: Mapping[str, str]) -> None:
        """Patch the copy until it reads as `wanted`, in the encoding that it had.

        One pass is enough unless it had a side effect, such as on an alias of what it changed.
        The next pass then writes out the value that was there before.
        """
        content = self.copy.read_bytes()
        bom = next((each for each in _BOMS if content.startswith(each)), b"")
        text = content.removeprefix(bom).decode(encoding := _BOMS.get(bom, "utf-8"))
        for _ in range(_MOST_PASSES):
            if self.data == wanted:
                return
            text = patched(text, self.data, wanted, comments)
            self.copy.write_bytes(bom + text.encode(encoding))
            self.data = read_yaml(self.copy)
        raise ConfigError(f"{self.copy}: Scout cannot edit this layout; make the change by hand")


@contextmanager
def editing(path: Path) -> Iterator[WorkingCopy]:
    """The copy replaces the file if the block ends without an error. A link stays a link."""
    target = path.resolve()
    original = _content(target)
    with tempfile.TemporaryDirectory(prefix=".", dir=target.parent) as folder:
        copy = Path(folder, path.name)
        copy.write_bytes(original)
        try:
            yield WorkingCopy(copy)
        except ConfigError as error:
            raise ConfigError(str(error).replace(str(copy), str(path))) from error
        with copy.open("rb+") as file:
            if file.read() == original:
                return
            os.fsync(file.fileno())
        if _content(target) != original:  # A text editor takes no lock.
            raise EditConflict(path)
        if target.exists():
            shutil.copymode(target, copy)
        copy.replace(target)


def _content(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""
