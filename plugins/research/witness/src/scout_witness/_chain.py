"""A file of JSON lines, each of which holds the hash of the one before."""

import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from attrs import frozen

from scout_core import ScoutError

from ._hashing import canonical, digest


class Mismatch(ScoutError):
    """A record was altered, or could not have been made by its run."""


@frozen
class Head:
    """A position in a chain. Its hash covers every line up to it."""

    lines: int = 0
    size: int = 0
    sha256: str = ""


def read_chain(path: Path) -> Iterator[tuple[dict[str, Any], Head]]:
    """Read each entry with the position after it. A last line cut short by a crash is left out."""
    head = Head()
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if not line.endswith(b"\n"):
                return
            try:
                entry = json.loads(line)
                claimed = entry.pop("sha256")
                intact = claimed == digest(entry)
            except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
                intact = False
            if not intact:
                raise Mismatch(f"{path}, line {number}: was edited; it does not match its hash")
            if entry.pop("previous", None) != head.sha256:
                raise Mismatch(
                    f"{path}, line {number}: the chain breaks; "
                    "a line before it was edited, removed, added or moved"
                )
            head = Head(number, head.size + len(line), claimed)
            yield entry, head


def extend_chain(path: Path, head: Head, entries: Iterable[dict[str, Any]]) -> Head:
    """Write after `head`, over whatever a crash left there, and wait for the disk."""
    with path.open("ab") as file:
        file.truncate(head.size)
        for entry in entries:
            linked = entry | {"previous": head.sha256}
            sha256 = digest(linked)
            written = file.write(f"{canonical(linked | {'sha256': sha256})}\n".encode())
            head = Head(head.lines + 1, head.size + written, sha256)
        file.flush()
        os.fsync(file.fileno())
    return head
