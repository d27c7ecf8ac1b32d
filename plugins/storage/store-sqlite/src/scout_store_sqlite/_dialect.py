"""What is particular to SQLite."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import peewee

from scout_core import ConfigError, StoreError, Workspace
from scout_store_sql.api import Database, History, SqlStore, Table, storable

_PREFIX = "sqlite:///"
_LOCK_WAIT_SECONDS = 120
_SEQUENCES: Any = peewee.Table("sqlite_sequence", ("name", "seq"))
_ADVICE = {
    "SQLITE_BUSY": "Another program has held it for two minutes. Stop that one, and try again.",
    "SQLITE_CANTOPEN": "Check that its folder exists, and that you may write there.",
    "SQLITE_CORRUPT": "Restore a backup with `scout store restore FILE`.",
    "SQLITE_FULL": "Free some space, and run this again. What was committed is intact.",
    "SQLITE_IOERR": "Check that the disk has room. What was committed is intact.",
    "SQLITE_NOTADB": "Check `store` in scout.yaml.",
    "SQLITE_READONLY": "Check that you may write to it, and to its folder.",
}


class _Connection(peewee.SqliteDatabase):
    def execute_sql(self, sql: str, params: Any = None) -> Any:
        return peewee.SqliteDatabase.execute_sql(self, sql, params and storable(params))


class Sqlite(Database):
    driver_error = sqlite3.Error

    def __init__(self, path: Path, *, read_only: bool = False) -> None:
        self.path = path
        connection = _Connection(
            f"{path.absolute().as_uri()}?mode={'ro' if read_only else 'rwc'}",
            uri=True,
            timeout=_LOCK_WAIT_SECONDS,
            field_types={"NEVER_REUSED": "AUTOINCREMENT"},
            pragmas={
                "query_only": int(read_only),
                "secure_delete": "on",
                # In WAL mode this survives any crash, and a power cut loses only the last commits.
                "synchronous": "normal",
            },
        )
        super().__init__(connection, str(path), path)

    def use_write_ahead_log(self) -> None:
        """Let readers and a writer work at once. The file remembers this."""
        deadline = time.monotonic() + _LOCK_WAIT_SECONDS
        with self.errors():
            while True:
                try:
                    self.connection.cursor().execute("PRAGMA journal_mode = wal")
                    return
                except sqlite3.OperationalError as error:
                    # SQLite does not wait for this lock, and two first scans may ask for it at
                    # once.
                    if error.sqlite_errorname != "SQLITE_BUSY" or time.monotonic() > deadline:
                        raise
                    time.sleep(0.02)

    def holds_workspace(self) -> bool:
        return self.path.exists() and super().holds_workspace()

    def begin(self, *, write: bool) -> None:
        self.run("BEGIN IMMEDIATE" if write else "BEGIN")

    def protect(self, table: type[History]) -> None:
        name = table._meta.table_name
        keys = [[key.column_name if key else "rowid" for key in table._meta.get_primary_keys()]] + [
            [column.column_name for column in index._expressions]
            for index in table._meta.fields_to_index()
            if index._unique
        ]
        matches = (" AND ".join(f'"{column}" = NEW."{column}"' for column in key) for key in keys)
        refused_when = {
            "update": "TRUE",
            "delete": f"NOT ({table.deletable_when or 'FALSE'})",
            # INSERT OR REPLACE deletes the row in its way without firing a delete trigger.
            "insert": " OR ".join(f'EXISTS (SELECT 1 FROM "{name}" WHERE {m})' for m in matches),
        }
        self.unprotect(table)
        for action, condition in refused_when.items():
            self.run(
                f'CREATE TRIGGER "{name}_guard_{action}" BEFORE {action} ON "{name}" '
                f"WHEN {condition} BEGIN SELECT RAISE(ABORT, '{name} is append-only'); END"
            )

    def unprotect(self, table: type[History]) -> None:
        for action in ("update", "delete", "insert"):
            trigger = f"{table._meta.table_name}_guard_{action}"
            self.run(f'DROP TRIGGER IF EXISTS "{trigger}"')

    def last_id(self, table: type[Table]) -> int:
        name = table._meta.table_name
        given = _SEQUENCES.select(_SEQUENCES.seq).where(_SEQUENCES.name == name)
        highest = table.select(peewee.fn.MAX(table._meta.primary_key))
        return max(id or 0 for id in self.column(given) + self.column(highest))

    def set_last_id(self, table: type[Table], id: int) -> None:
        name = table._meta.table_name
        self.execute(_SEQUENCES.delete().where(_SEQUENCES.name == name))
        self.execute(_SEQUENCES.insert(name=name, seq=id))

    def write_to(self, file: Path) -> None:
        with self.errors(), closing(sqlite3.connect(file)) as copy:
            self.connection.connection().backup(copy)

    @contextmanager
    def set_aside(self) -> Iterator[Path | None]:
        """The file is renamed and not copied, so that even a damaged one is kept."""
        if not self.path.exists():
            yield None
            return
        self._refuse_if_in_use()
        kept = self._backup_path()
        _move(self.path, kept)
        try:
            yield kept
        except BaseException:
            self.close()
            _move(kept, self.path)
            raise

    def _refuse_if_in_use(self) -> None:
        """SQLite leaves write-ahead logging only when no other connection is open."""
        try:
            with closing(sqlite3.connect(self.path, timeout=0)) as alone:
                alone.execute("PRAGMA journal_mode = delete")
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorname.startswith("SQLITE_BUSY"):
                raise StoreError(f"{self.name} is in use. Stop every Scout process.") from error

    def scrub(self, *, thoroughly: bool = False) -> None:
        if thoroughly:
            self.run("VACUUM")
        self.run("PRAGMA wal_checkpoint(TRUNCATE)")

    def describe(self, error: Exception) -> str:
        while hasattr(error, "orig"):  # peewee wraps the driver's error, sometimes twice.
            error = error.orig
        code = getattr(error, "sqlite_errorname", "")
        advice = next((text for name, text in _ADVICE.items() if code.startswith(name)), "")
        return f"{error}. {advice}".strip()


def _move(database: Path, to: Path) -> None:
    for suffix in ("", "-wal", "-shm", "-journal"):
        Path(f"{to}{suffix}").unlink(missing_ok=True)
        with suppress(FileNotFoundError):
            Path(f"{database}{suffix}").rename(f"{to}{suffix}")


def connect(workspace: Workspace, url: str, read_only: bool = False) -> Sqlite:
    """Open a file. `sqlite:///scout.db` is in the workspace, and `sqlite:////a/b.db` is
    absolute."""
    if not url.startswith(_PREFIX) or url == _PREFIX:
        raise ConfigError(f"store: {url!r} names no file; write it as {_PREFIX}scout.db")
    return Sqlite(
        workspace.root / Path(url.removeprefix(_PREFIX)).expanduser(), read_only=read_only
    )


def open_store(workspace: Workspace, url: str) -> SqlStore:
    db = connect(workspace, url)
    store = SqlStore(workspace, db)
    # This comes after the format check, so that a refused file is left untouched.
    db.use_write_ahead_log()
    return store
