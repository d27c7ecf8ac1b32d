"""A view of a workspace through which its database cannot be changed."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from scout_core import ConfigError, Store, StoreError, Workspace
from scout_store_sql import DATABASE
from scout_store_sql.api import Database, SqlStore
from scout_store_sqlite.api import Sqlite


class _View(Workspace):
    def __init__(self, workspace: Workspace, store: Store, now: datetime) -> None:
        super().__init__(workspace.root, registry=workspace.registry, clock=lambda: now)
        self.config = workspace.config
        self._shared = store

    @property
    def store(self) -> Store:
        return self._shared


def as_of(view: Workspace, now: datetime) -> Workspace:
    """The same rows, under another clock."""
    return _View(view, view.store, now)


@contextmanager
def read_only(workspace: Workspace) -> Iterator[Workspace]:
    """The workspace as it stands at one moment. Its own database is never written to."""
    workspace.require()
    scheme, found, _ = (url := workspace.config.store).partition("://")
    if not found:
        raise ConfigError("scout.yaml: store: give a URL, such as sqlite:///scout.db")
    with (
        closing(workspace.build(DATABASE, scheme, url, True)) as db,
        TemporaryDirectory(prefix="scout-evidence-") as folder,
        closing(_open(workspace, db, Path(folder, "scout.db"))) as store,
    ):
        try:
            with _View(workspace, store, workspace.now()) as view, store.db.snapshot():
                yield view
        except StoreError as error:
            if not _needed_to_write(error):
                raise
            raise StoreError(
                "the database has yet to take in an edited declaration, and a bundle never "
                f"writes to it. Run `{workspace.command} paa status`, then try again."
            ) from error


def _open(workspace: Workspace, db: Database, spare: Path) -> SqlStore:
    """A database that lacks tables, as one from an earlier release does, is read from a copy."""
    try:
        if not _is_unused(db):
            return SqlStore(workspace, db)
    except StoreError as error:
        if not _needed_to_write(error):
            raise
        db.back_up(spare)
    return SqlStore(workspace, Sqlite(spare))


def _needed_to_write(error: StoreError) -> bool:
    return "readonly" in str(error).replace("-", "")


def _is_unused(db: Database) -> bool:
    if isinstance(db, Sqlite) and not db.path.exists():
        return True
    with db.errors():
        return not db.connection.get_tables()
