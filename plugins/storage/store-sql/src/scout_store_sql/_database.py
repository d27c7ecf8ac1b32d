"""Transactions and queries. A dialect subclasses `Database` for what is left."""

import glob
import threading
from abc import ABC, abstractmethod
from collections import namedtuple
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from functools import lru_cache
from itertools import batched
from operator import itemgetter
from pathlib import Path
from typing import Any, ClassVar

import peewee

from scout_core import StoreError

from ._columns import History, Table, converted, storable

_VALUES_A_QUERY = 900


def _values(fields: Sequence[Any], rows: Sequence[Mapping[str, Any]]) -> list[tuple[Any, ...]]:
    columns = (converted(each.db_value, list(map(itemgetter(each.name), rows))) for each in fields)
    return list(zip(*map(storable, columns), strict=True))


@lru_cache(maxsize=1024)
def _row_type(columns: tuple[str, ...]) -> Any:
    """peewee would compile a new class for every query, which takes longer than most queries."""
    return namedtuple("Row", columns, rename=True)


class Database(ABC):
    """Each thread has a connection of its own. All trouble is raised as `StoreError`."""

    driver_error: ClassVar[type[Exception]]

    def __init__(self, connection: peewee.Database, name: str, home: Path) -> None:
        """Backups are named after `home`, and kept beside it."""
        self.connection = connection
        self._home = home
        self.name = name
        """What to call it in a message. It holds no password."""
        self._writing = threading.RLock()
        self._after_commit: dict[Callable[[], None], None] = {}

    @abstractmethod
    def begin(self, *, write: bool) -> None:
        """Begin a transaction: one that excludes all other writers, or one that sees no change."""

    @abstractmethod
    def protect(self, table: type[History]) -> None:
        """Install, or install again, the triggers that keep a table append-only."""

    @abstractmethod
    def unprotect(self, table: type[History]) -> None:
        """Remove those triggers, for the length of a migration."""

    @abstractmethod
    def last_id(self, table: type[Table]) -> int:
        """The highest `Id` that a table has given out, even to a row that is gone; or else 0."""

    @abstractmethod
    def set_last_id(self, table: type[Table], id: int) -> None:
        """Have the table's next `Id` come after this one."""

    @abstractmethod
    def write_to(self, file: Path) -> None:
        """Make a new SQLite file that holds the database as it stands at one moment."""

    @abstractmethod
    def scrub(self, *, thoroughly: bool = False) -> None:
        """Clear erased text out of the database's files. Doing so thoroughly rewrites them."""

    def back_up(self, destination: Path | None = None) -> Path:
        """Write a consistent copy, even while others write. By default it goes with `backups`."""
        destination = destination or self._backup_path()
        partial = destination.with_name(f"{destination.name}.partial")
        partial.unlink(missing_ok=True)
        try:
            self.write_to(partial)
            return partial.replace(destination)
        except StoreError as error:
            raise StoreError(f"cannot write the backup {destination}: {error}") from error
        finally:
            for litter in (partial, partial.with_name(f"{partial.name}-journal")):
                litter.unlink(missing_ok=True)

    def _backup_path(self) -> Path:
        stamp = f"{datetime.now(UTC):%Y%m%dT%H%M%S%f}"
        return self._home.with_name(f"{self._home.name}.backup-{stamp}")

    @contextmanager
    def set_aside(self) -> Iterator[Path | None]:
        """Empty the database, if the dialect can keep what it held as a backup, and yield that.

        An error puts it back. By default nothing is done, and None is yielded.
        """
        yield None

    def backups(self) -> list[Path]:
        """The copies that `back_up` has left in its default place."""
        return sorted(self._home.parent.glob(f"{glob.escape(self._home.name)}.backup-*"))

    def holds_workspace(self) -> bool:
        """Whether Scout has ever opened it as a store."""
        with self.errors():
            return bool(self.connection.table_exists("schemas"))

    @contextmanager
    def errors(self) -> Iterator[None]:
        try:
            yield
        except (peewee.PeeweeException, self.driver_error) as error:
            raise StoreError(f"{self.name}: {self.describe(error)}") from error

    def describe(self, error: Exception) -> str:
        """What went wrong and, if the dialect knows, what to do."""
        return str(error).strip()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Hold the write lock, and commit all or nothing. A nested one is a savepoint."""
        if self.connection.in_transaction():
            with self.errors(), self._savepoint():
                yield
            return
        # Threads queue here, which is fairer and quicker than polling the database's lock.
        with self._writing, self.errors():
            self._after_commit.clear()
            with self._outermost(write=True):
                yield
            for callback in list(self._after_commit):
                callback()

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Read the database as it stands at one moment, holding up no writer."""
        if self.connection.in_transaction():
            yield
            return
        with self.errors(), self._outermost(write=False):
            yield

    def after_commit(self, callback: Callable[[], None]) -> None:
        """Call this once, when the transaction under way has committed."""
        self._after_commit[callback] = None

    @contextmanager
    def _outermost(self, *, write: bool) -> Iterator[None]:
        self.begin(write=write)
        self.connection.push_transaction(self)
        try:
            with self._ending("COMMIT", "ROLLBACK"):
                yield
        finally:
            self.connection.pop_transaction()

    @contextmanager
    def _savepoint(self) -> Iterator[None]:
        self.connection.execute_sql("SAVEPOINT nested")
        with self._ending("RELEASE nested", "ROLLBACK TO nested", "RELEASE nested"):
            yield

    @contextmanager
    def _ending(self, commit: str, *rollback: str) -> Iterator[None]:
        try:
            yield
            self.connection.execute_sql(commit)
        except BaseException as cause:
            # After a full disk or a lost connection there is nothing left to roll back. peewee's
            # `atomic` would raise that in place of the cause.
            try:
                for statement in rollback:
                    self.connection.execute_sql(statement)
            except (peewee.PeeweeException, self.driver_error) as error:
                cause.add_note(f"while rolling back: {error}")
            raise

    def run(self, statement: str, values: Sequence[Any] = ()) -> Any:
        """Run SQL that peewee cannot build, and return the driver's cursor."""
        with self.errors():
            return self.connection.execute_sql(statement, values)

    def rows(self, query: Any) -> list[Any]:
        """What a query selects or returns, as named tuples."""
        with self.errors():
            result = query.tuples().execute(self.connection)
            if not (rows := result.cursor.fetchall()):
                return []
        result.initialize()
        # Only a model's query has these, and its fields may have names of their own.
        names = getattr(result, "columns", [column[0] for column in result.cursor.description])
        converters = getattr(result, "converters", [None] * len(names))
        columns = map(converted, converters, zip(*rows, strict=True))
        return list(map(_row_type(tuple(result.dedupe_columns(names))), *columns))

    def first(self, query: Any) -> Any:
        """The first row, or None."""
        return next(iter(self.rows(query.limit(1))), None)

    def column(self, query: Any) -> list[Any]:
        """The first value of each row."""
        with self.errors():
            return [row[0] for row in query.tuples().iterator(self.connection)]

    def stream(self, query: Any) -> Iterator[tuple[Any, ...]]:
        """The driver's own rows, a few in memory at a time. Use it inside a transaction."""
        with self.errors():
            # Not the cursor itself, which an abandoned stream would close after its database.
            yield from iter(self.connection.execute(query).fetchone, None)

    def count(self, query: Any) -> int:
        with self.errors():
            return int(query.count(self.connection))

    def rows_in(self, query: Any, column: Any, values: Iterable[Any]) -> list[Any]:
        """The rows of a query whose `column` has one of the values, however many those are."""
        conditions = self._among(column, values)
        return [row for some in conditions for row in self.rows(query.where(some))]

    def execute(self, query: Any) -> None:
        """Run an INSERT, UPDATE or DELETE, in a transaction of its own if none is open."""
        with self.in_transaction():
            self.connection.execute(query)

    def execute_in(self, query: Any, column: Any, values: Iterable[Any]) -> None:
        with self.in_transaction():
            for some in self._among(column, values):
                self.connection.execute(query.where(some))

    def insert(self, table: type[Table], **values: Any) -> Any:
        """Insert a row, and return its primary key."""
        key: Any = table._meta.primary_key
        statement, [row] = self._insertion(table, [values])
        with self.in_transaction():
            [(id,)] = self.run(f'{statement} RETURNING "{key.column_name}"', row).fetchall()
        return id

    def insert_many(self, table: type[Table], rows: Sequence[Mapping[str, Any]]) -> None:
        """Insert rows that all have the same keys. Several times as fast as peewee's own."""
        if rows:
            self._execute_many(*self._insertion(table, rows))

    def _insertion(
        self, table: type[Table], rows: Sequence[Mapping[str, Any]]
    ) -> tuple[str, list[tuple[Any, ...]]]:
        defaults = {field.name: value for field, value in table._meta.defaults.items()}
        fields = [table._meta.fields[name] for name in {**defaults, **rows[0]}]
        columns = ", ".join(f'"{field.column_name}"' for field in fields)
        slots = ", ".join(self.connection.param for _ in fields)
        statement = f'INSERT INTO "{table._meta.table_name}" ({columns}) VALUES ({slots})'
        return statement, _values(fields, [{**defaults, **row} for row in rows])

    def append(self, table: type[Table], rows: Sequence[Mapping[str, Any]]) -> list[int]:
        """`insert_many` into a table with an `Id`, and return the new ids in order."""
        if not rows:
            return []
        id: Any = table._meta.primary_key
        with self.in_transaction():
            self.insert_many(table, rows)
            return self.column(table.select(id).order_by(id.desc()).limit(len(rows)))[::-1]

    def update_many(self, table: type[Table], rows: Sequence[Mapping[str, Any]]) -> None:
        """Update rows that all have the same keys, of which one is the primary key."""
        if not rows:
            return
        key: Any = table._meta.primary_key
        slot = self.connection.param
        fields = [table._meta.fields[name] for name in rows[0] if name != key.name]
        changes = ", ".join(f'"{field.column_name}" = {slot}' for field in fields)
        statement = f'UPDATE "{table._meta.table_name}" SET {changes} WHERE "{key.name}" = {slot}'
        self._execute_many(statement, _values([*fields, key], rows))

    def _execute_many(self, statement: str, values: Sequence[Sequence[Any]]) -> None:
        with self.in_transaction():
            self.connection.cursor().executemany(statement, values)

    def in_transaction(self) -> AbstractContextManager[None]:
        """The transaction under way, or else a new one."""
        return self.errors() if self.connection.in_transaction() else self.transaction()

    def close(self) -> None:
        """Close this thread's connection. Another thread's closes when that thread ends."""
        with self.errors():
            self.connection.close()

    def _among(self, column: Any, values: Iterable[Any]) -> Iterator[Any]:
        # Spelt out, since peewee's `in_` would build and render a node for every value.
        for some in batched(values, _VALUES_A_QUERY):
            slots = ", ".join([self.connection.param] * len(some))
            yield column.in_(peewee.SQL(f"({slots})", some))
