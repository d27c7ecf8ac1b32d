"""A workspace that survives faulty edits to its files while it is in use."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import attrs

from scout_core import Deletion, Dossier, Erasure, Scan, Workspace, log

type Stamps = set[tuple[Path, int, int]]


class WatchedWorkspace(Workspace):
    """Every plugin sees the last good dossiers and sources, until `reload` finds valid new ones."""

    def __init__(self, original: Workspace) -> None:
        super().__init__(original.root, registry=original.registry, clock=original.now)
        self.erased = False
        """Each erasure that removes something sets this."""
        self._loaded = self._seen = self._stamps()
        self.config = original.config
        self._keys = _keys_but_sources(self.at(self.root))
        self._dossiers = super().dossier_files()

    def dossier_files(self) -> dict[Path, Dossier]:
        return dict(self._dossiers)

    def erase(self, *deletions: Deletion) -> Erasure:
        erasure = super().erase(*deletions)
        if erasure.evaluation_ids:
            self.erased = True
        return erasure

    def edited(self) -> bool:
        """Return True once for each edit, when the files have not changed since the last call.

        It waits for that because an editor may empty or rename a file while saving it.
        """
        before, self._seen = self._seen, self._stamps()
        if self._seen != before or self._seen == self._loaded:
            return False
        self._loaded = self._seen
        return True

    def reload(self) -> Scan:
        """A scan of the dossiers and sources as they are now. If that raises, nothing changes."""
        on_disk = self.at(self.root)
        last_good = self._dossiers, self.config
        try:
            self._dossiers = on_disk.dossier_files()
            self.override(sources=on_disk.config.sources)
            scan = Scan(self, self.config.sources, purpose="watch")
        except Exception:
            self._dossiers, self.config = last_good
            raise
        keys = _keys_but_sources(on_disk)
        if changed := [key for key in keys if keys[key] != self._keys[key]]:
            log.warning("scout.yaml: restart the watch to apply %s", ", ".join(changed))
        return scan

    def _stamps(self) -> Stamps:
        stamps: Stamps = set()
        for path in [self.root / "scout.yaml", *self.root.glob("dossiers/[!.]*.[yY]*[lL]")]:
            with suppress(OSError):
                status = path.stat()
                stamps.add((path, status.st_mtime_ns, status.st_size))
        return stamps


def _keys_but_sources(workspace: Workspace) -> dict[str, Any]:
    return attrs.asdict(workspace.config, recurse=False) | {"sources": None}
