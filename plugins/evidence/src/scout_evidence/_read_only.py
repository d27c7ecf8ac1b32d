"""A view of a workspace through which its database cannot be changed."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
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
    """The workspace as it stands at one moment, on a connection that refuses to write."""
    workspace.require()
    scheme, found, _ = (url := workspace.config.store).partition("://")
    if not found:
        raise ConfigError("scout.yaml: store: give a URL, such as sqlite:///scout.db")
    with ExitStack() as stack:
        db = stack.enter_context(closing(workspace.build(DATABASE, scheme, url, True)))
        if _is_unused(db):
            folder = stack.enter_context(TemporaryDirectory(prefix="scout-empty-"))
            db = stack.enter_context(closing(Sqlite(Path(folder, "scout.db"))))
        try:
            with _View(workspace, SqlStore(workspace, db), workspace.now()) as view, db.snapshot():
                yield view
        except StoreError as error:
            if "readonly" not in str(error).replace("-", ""):
                raise
            raise StoreError(
                "the database has yet to take in an upgrade or an edited declaration, and a bundle "
                f"never writes to it. Run `{workspace.command} paa status`, then try again."
            ) from error


def _is_unused(db: Database) -> bool:
    if isinstance(db, Sqlite) and not db.path.exists():
        return True
    with db.errors():
        return not db.connection.get_tables()
