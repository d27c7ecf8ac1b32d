"""Tells whether a folder's files have changed, without reading them each time."""

import os
import time
from contextlib import suppress
from pathlib import Path

_COARSEST_CLOCK = 2
"""Two edits within this many seconds may leave a file with the same time."""


def state_of(folder: Path) -> dict[str, object]:
    """Return a value that is different once any visible file is."""
    state: dict[str, object] = {}
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in (each for each in entries if not each.name.startswith(".")):
            with suppress(OSError):  # An editor may be replacing it.
                found = entry.stat()
                is_fresh = time.time() - found.st_mtime < _COARSEST_CLOCK
                content = Path(entry).read_bytes() if is_fresh else None
                state[entry.name] = found.st_mtime_ns, found.st_ctime_ns, found.st_size, content
    return state
