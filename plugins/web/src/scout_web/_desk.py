"""What every request works with: the workspace, its dossiers as they are now, and who is asking."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import cast

from attrs import frozen
from flask import abort, current_app, g

from scout_core import ConfigError, Dossier, Evaluation, Kind, Workspace
from scout_store_sql.api import sql_store

from ._search import SearchIndex

ID = "<int(min=1, max=9223372036854775807):id>"
"""The part of a route that names an evaluation."""


@frozen
class Dossiers:
    by_project: Mapping[str, Dossier]
    files: Mapping[str, Path]
    problem: str = ""
    """What is wrong with the files. The dossiers are then those of the latest scan."""


class Desk:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.store = sql_store(workspace)
        self.index = SearchIndex(self.store.db)
        self._read: tuple[object, Dossiers] | None = None

    def has(self, kind: Kind[object], name: str) -> bool:
        return name in self.workspace.registry.names(kind)

    @property
    def dossiers(self) -> Dossiers:
        """Read again whenever a file has changed."""
        stamps = []
        for path in sorted((self.workspace.root / "dossiers").glob("[!.]*")):
            with suppress(OSError):  # An editor may be replacing it.
                stat = path.stat()
                stamps.append((path, stat.st_mtime_ns, stat.st_size))
        if not self._read or self._read[0] != stamps:
            self._read = stamps, self._read_dossiers()
        return self._read[1]

    def _read_dossiers(self) -> Dossiers:
        try:
            files = self.workspace.dossier_files()
        except ConfigError as error:
            return Dossiers(self.store.dossiers(), {}, str(error))
        by_project = {dossier.project: dossier for dossier in files.values()}
        return Dossiers(by_project, {dossier.project: path for path, dossier in files.items()})

    def evaluation(self, id: int) -> Evaluation:
        if not (found := self.store.evaluations([id])):
            abort(404, f"There is no evaluation {id}. It may have been pruned.")
        return found[0]


def current_desk() -> Desk:
    return cast(Desk, current_app.extensions["scout"])


def current_workspace() -> Workspace:
    return current_desk().workspace


def current_operator() -> str:
    """The name to record for what this request does."""
    return cast(str, g.operator)
