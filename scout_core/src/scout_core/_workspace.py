"""The folder that Scout works on, and the components configured for it."""

import os
import shlex
import threading
from collections import Counter
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any, Self, cast

import attrs

from . import _kinds as kinds
from ._components import Component, Kind, resolve
from ._config import Config, read_config
from ._dossier_files import first_text, is_dossier, read_dossier
from ._errors import ConfigError, ScoutError
from ._hooks import Hooks
from ._reader import PlainReader, Reader
from ._records.dossier import Dossier
from ._records.evaluations import Evaluation
from ._records.posts import Deletion, Erasure, Platform
from ._records.rows import Row
from ._registry import Registry
from ._store import Store, ThreadStore
from ._terminal import log

_FILES = {
    "scout.yaml": """\
# Every key is optional. docs/reference/configuration.md lists them all.

# store: sqlite:///scout.db
# relevance: embedding   # or keywords, which needs no model
# drafter: facts
""",
    ".gitignore": """\
# These hold other people's posts, or secrets.
scout.db*
digests/
.scout/
""",
}


class Workspace:
    """Reads and opens nothing until it is needed. Plugins find each other through this."""

    def __init__(
        self,
        root: str | os.PathLike[str],
        *,
        registry: Registry | None = None,
        clock: Callable[[], datetime] | None = None,
        plugins: Iterable[object] = (),
    ) -> None:
        """With no `registry`, it has the installed plugins and the objects in `plugins`."""
        self.root = Path(root)
        self.registry = registry or Registry(plugins)
        self.hooks: Hooks = self.registry.hooks
        self.now = clock or (lambda: datetime.now(UTC))
        self._built: dict[tuple[Kind[Any], str], Any] = {}
        self._tally = Counter[str]()
        self._building = threading.RLock()
        self._counting = threading.Lock()
        self._store: Store | None = None
        self._stood_down: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Close each component that has a `close`, then the store."""
        for built in [*self._built.values(), self._store]:
            if close := getattr(built, "close", None):
                close()

    def at(self, root: str | os.PathLike[str]) -> "Workspace":
        """Another folder, with the same plugins and clock."""
        return Workspace(root, registry=self.registry, clock=self.now)

    @property
    def command(self) -> str:
        """How to start a command line for this workspace, for advice to the user."""
        return "scout" if self.root == Path() else f"scout -C {shlex.quote(str(self.root))}"

    @cached_property
    def config(self) -> Config:
        return read_config(self.root / "scout.yaml", self.registry)

    def override(self, **keys: Any) -> None:
        """Replace top-level keys of the config, for this run only."""
        self.config = attrs.evolve(self.config, **keys)

    def section[T](self, cls: type[T]) -> T:
        """A plugin's section of the config, or its defaults if the file has none."""
        values = attrs.astuple(self.config, recurse=False)
        return next((value for value in values if isinstance(value, cls)), None) or cls()

    def create(self) -> None:
        """Make whatever the folder lacks of a workspace, and overwrite nothing."""
        (self.root / "dossiers").mkdir(parents=True, exist_ok=True)
        for name, text in _FILES.items():
            if not (path := self.root / name).exists():
                path.write_text(text, encoding="utf-8")
        self.hooks.scout_init(workspace=self)

    def require(self) -> None:
        """Refuse a folder that is no workspace, rather than leave a database in it."""
        if not any((self.root / name).exists() for name in ("scout.yaml", "dossiers")):
            raise ConfigError(
                f"{self.root.absolute()} is not a Scout workspace. "
                "Run `scout init` there, or name a workspace with `scout -C DIR`."
            )

    def dossier_files(self) -> dict[Path, Dossier]:
        """Read every dossier afresh. One error lists all that is wrong with all of them."""
        self.require()
        found: dict[Path, Dossier] = {}
        problems: list[str] = []
        for path in sorted((self.root / "dossiers").glob("[!.]*")):
            if not is_dossier(path):
                continue
            try:
                dossier = read_dossier(path)
            except ConfigError as error:
                problems.append(str(error))
                continue
            for complaints in self.hooks.scout_check_dossier(dossier=dossier):
                problems += (f"{path}: {complaint}" for complaint in complaints)
            for twin in (other for other in found if found[other].project == dossier.project):
                problems.append(f"{path}: project: {twin} also describes {dossier.project!r}")
            found[path] = dossier
        if problems:
            raise ConfigError("\n".join(problems))
        return found

    def dossiers(self) -> dict[str, Dossier]:
        """The dossiers in force, by project."""
        return {dossier.project: dossier for dossier in self.dossier_files().values()}

    def dossier(self, project: str) -> Dossier:
        if project not in (dossiers := self.dossiers()):
            known = ", ".join(dossiers) or "none"
            raise ConfigError(f"no project is named {project!r} (projects: {known})")
        return dossiers[project]

    def add_dossier(self, dossier: Dossier) -> Path:
        """Write the file of a new project, and never overwrite one."""
        path = self.root / "dossiers" / f"{dossier.project}.yaml"
        if path.exists() or dossier.project in self.dossiers():
            raise ScoutError(f"the project {dossier.project!r} exists; edit its dossier instead")
        path.parent.mkdir(exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(first_text(dossier))
        return path

    def find(self, kind: Kind[Any], name: str) -> Component:
        """Raises `ConfigError`, naming the alternatives, unless exactly one plugin offers it."""
        return self.registry.find(kind, name, self.config.choose)

    def build[T](self, kind: Kind[T], name: str, *arguments: object) -> T:
        """A new instance of a component."""
        return cast(T, resolve(self.find(kind, name).factory)(self, *arguments))

    def get[T](self, kind: Kind[T], name: str) -> T:
        """The workspace's one instance of a component."""
        with self._building:
            if (kind, name) not in self._built:
                self._built[kind, name] = self.build(kind, name)
            return cast(T, self._built[kind, name])

    @property
    def store(self) -> Store:
        if self._store is None:
            with self._building:
                self.require()
                scheme, found, _ = self.config.store.partition("://")
                if not found:
                    raise ConfigError("scout.yaml: store: give a URL, such as sqlite:///scout.db")
                self._store = self._store or self._open_store(scheme)
        return self._store

    def _open_store(self, scheme: str) -> Store:
        store = self.build(kinds.STORE, scheme, self.config.store)
        if unable := self.registry.unable_to_use(store):
            self._stood_down, self.hooks = unable, self.registry.hooks_without(unable)
            names = ", ".join(sorted(name.removeprefix("scout-") for name in unable))
            log.warning("these plugins cannot use a %s store, and are off: %s", scheme, names)
        return store

    @cached_property
    def reader(self) -> Reader:
        """The one way to read evaluations, with what operators have made of them."""
        _ = self.store  # Opening it shows which plugins can use it.
        for component, distribution in self.registry.offers():
            if component.kind == kinds.READER and distribution not in self._stood_down:
                return self.get(kinds.READER, component.name)
        return PlainReader(self)

    def evaluation(self, id: int) -> Evaluation:
        """Raises `ScoutError` if there is none with that id."""
        if not (0 < id < 2**63 and (found := self.store.evaluations([id]))):
            raise ScoutError(f"there is no evaluation {id}; `{self.command} list` shows the ids")
        return found[0]

    def thread(self, id: int) -> list[Row]:
        """The judged posts of an evaluation's thread, for its project and in order."""
        found, store = [self.evaluation(id)], self.store
        if isinstance(store, ThreadStore):
            found = self.store.evaluations(store.threads_of(found)[id])
        return self.reader.rows(found)

    @cached_property
    def _platforms(self) -> list[str]:
        return self.registry.names(kinds.PLATFORM)

    def platform(self, name: str) -> Platform:
        if name.lower() in self._platforms:
            return self.get(kinds.PLATFORM, name.lower())
        return Platform(name, self.config.default_length_limit)

    def may_learn_from(self, platform: str) -> bool:
        """Whether anything may be fitted to this platform's posts."""
        return not self.platform(platform).learning_restriction or bool(
            self.hooks.scout_learning_allowed(workspace=self, platform=platform)
        )

    def erase(self, *deletions: Deletion) -> Erasure:
        """Erase posts from the store and from every plugin's records, in one transaction."""
        with self.store.transaction():
            erasure = self.store.erase(deletions)
            if erasure.post_keys or erasure.reply_keys:
                self.hooks.scout_erase(workspace=self, erasure=erasure)
        return erasure

    def count(self, **amounts: int) -> None:
        """Add to the counts that a scan reports, such as `model_calls`. Safe in any thread."""
        with self._counting:
            self._tally.update(amounts)

    def counts(self) -> Counter[str]:
        with self._counting:
            return self._tally.copy()
