"""What every request works with: the workspace, its dossiers as they are now, and who is asking."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import cast

from attrs import evolve, frozen
from flask import abort, current_app, g, request

from scout_core import ConfigError, Dossier, Evaluation, Workspace, structure
from scout_inbox.api import inbox
from scout_store_sql.api import sql_store

from . import Hooks

ID = "<int(min=1, max=9223372036854775807):id>"
"""The part of a route that names an evaluation."""


@frozen
class Dossiers:
    by_project: Mapping[str, Dossier]
    files: Mapping[str, Path]
    problem: str = ""
    """What is wrong with the files. The dossiers are then those of the latest scan."""


class Site:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.store = sql_store(workspace)
        self.inbox = inbox(workspace)
        self._read: tuple[object, Dossiers] | None = None
        self._config_stamps = _stamps([workspace.root / "scout.yaml"])
        self.config_problem = ""
        found = cast(Hooks, workspace.hooks).scout_web_pages(workspace=workspace)
        self.pages = sorted(chain(*found), key=lambda page: page.order)

    def reload_config(self) -> None:
        """Take up an edit of scout.yaml. Only a restart changes the store."""
        workspace = self.workspace
        if (stamps := _stamps([workspace.root / "scout.yaml"])) == self._config_stamps:
            return
        try:
            config = workspace.at(workspace.root).config
            workspace.config, self.config_problem = evolve(config, store=workspace.config.store), ""
        except ConfigError as error:
            self.config_problem = str(error)
        self._config_stamps = stamps

    @property
    def dossiers(self) -> Dossiers:
        """Read again whenever a file has changed."""
        stamps = _stamps(sorted((self.workspace.root / "dossiers").glob("[!.]*")))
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

    def menu_counts(self) -> dict[str, str]:
        """How many things wait on each page that keeps count, as the menu shows it."""
        counts = {page.blueprint.name: page.count() for page in self.pages if page.count}
        return {name: "99+" if count > 99 else str(count or "") for name, count in counts.items()}

    def evaluation(self, id: int) -> Evaluation:
        if not (found := self.store.evaluations([id])):
            abort(404, f"There is no evaluation {id}. It may have been pruned.")
        return found[0]


def _stamps(paths: Iterable[Path]) -> list[object]:
    stamps: list[object] = []
    for path in paths:
        with suppress(OSError):  # An editor may be replacing it.
            stat = path.stat()
            stamps.append((path, stat.st_ino, stat.st_mtime_ns, stat.st_size))
    return stamps


def current_site() -> Site:
    return cast(Site, current_app.extensions["scout"])


def current_workspace() -> Workspace:
    return current_site().workspace


def find_evaluation(id: int) -> Evaluation:
    """Ends the request with 404 if there is none."""
    return current_site().evaluation(id)


def find_dossier(project: str) -> Dossier:
    """Ends the request with 404 if there is none."""
    if not (dossier := current_site().dossiers.by_project.get(project)):
        abort(404, "There is no such project. Its dossier may have been removed.")
    return dossier


def request_body[T](cls: type[T]) -> T:
    """The request's JSON, as an attrs class. Ends the request with 400 or 422 if it is not one."""
    try:
        data = request.get_json(force=True, silent=True) if request.get_data() else {}
    except RecursionError:
        data = None
    if not isinstance(data, dict):
        abort(400, "The request's body is not a JSON object.")
    return structure(data, cls, "the request")


def current_operator() -> str:
    """The name to record for what this request does."""
    return cast(str, g.operator)
