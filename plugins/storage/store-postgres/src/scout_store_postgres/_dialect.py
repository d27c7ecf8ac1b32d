"""What is particular to PostgreSQL."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any
from uuid import uuid4

import psycopg

from scout_core import Workspace
from scout_store_sql.api import Database, History, SqlStore, Table, copy
from scout_store_sqlite.api import Sqlite

from ._address import name_of, parameters_of
from ._connection import Connection

_WRITE_LOCK = "SELECT pg_advisory_xact_lock(hashtext('scout'), hashtext(current_schema()))"
_UNREACHABLE = (
    "Check that the server is up, and `store` in scout.yaml. What was committed is intact."
)
_ADVICE = {  # Each key is an SQLSTATE, or the start of one.
    "25006": "The server, or this connection to it, is read-only.",
    "3F000": "Create the schema that the URL's search_path names, and let this user use it.",
    "42501": "This user must own Scout's tables, and be allowed to create more in their schema.",
    "53100": "Free some space on the server, and run this again. What was committed is intact.",
    "55P03": "Another program has held it for two minutes. Stop that one, and try again.",
    "57P": _UNREACHABLE,
}


class Postgres(Database):
    """A workspace is one schema. An advisory lock admits one writer at a time, as SQLite does, so
    ids grow in the order of commits."""

    driver_error = psycopg.Error

    def __init__(self, url: str, folder: Path, *, read_only: bool = False) -> None:
        self.parameters = parameters_of(url)
        """These are the arguments of `psycopg.connect`. They may hold a password."""
        self._connection = Connection(self.parameters, read_only=read_only)
        super().__init__(self._connection, name_of(self.parameters), folder / "scout.db")

    @property
    def session(self) -> psycopg.Connection[Any]:
        """This thread's own connection, by which a library can join the transaction under way."""
        return self._connection.session

    def begin(self, *, write: bool) -> None:
        if not write:
            self.run("BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            return
        try:
            # At a stricter isolation level, it would miss commits made while it waited for the
            # lock.
            self.run(f"BEGIN ISOLATION LEVEL READ COMMITTED; {_WRITE_LOCK}")
        except BaseException:
            self.connection.close()
            raise

    def protect(self, table: type[History]) -> None:
        name = table._meta.table_name
        self.unprotect(table)
        self.run(
            f'CREATE FUNCTION "{name}_guard"() RETURNS trigger LANGUAGE plpgsql '
            "SET search_path FROM CURRENT AS $guard$ BEGIN "
            f"IF TG_OP = 'DELETE' THEN IF {table.deletable_when or 'FALSE'} THEN RETURN OLD; "
            f"END IF; END IF; RAISE integrity_constraint_violation USING "
            f"MESSAGE = '{name} is append-only'; END $guard$"
        )
        for level, actions in {"ROW": "UPDATE OR DELETE", "STATEMENT": "TRUNCATE"}.items():
            self.run(
                f'CREATE TRIGGER guard_{level} BEFORE {actions} ON "{name}" '
                f'FOR EACH {level} EXECUTE FUNCTION "{name}_guard"()'
            )
            # Without ALWAYS, `SET session_replication_role = replica` would switch the trigger off.
            self.run(f'ALTER TABLE "{name}" ENABLE ALWAYS TRIGGER guard_{level}')

    def unprotect(self, table: type[History]) -> None:
        guard = f"{table._meta.table_name}_guard"
        self.run(f'DROP FUNCTION IF EXISTS "{guard}" CASCADE')

    def last_id(self, table: type[Table]) -> int:
        query = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))"
        return int(self.run(query, _serial(table)).fetchone()[0] or 0)

    def set_last_id(self, table: type[Table], id: int) -> None:
        if id:
            query = "SELECT setval(pg_get_serial_sequence(%s, %s), %s)"
            self.run(query, [*_serial(table), id])

    def stream(self, query: Any) -> Iterator[tuple[Any, ...]]:
        sql, values = self.connection.get_sql_context().sql(query).query()
        name = f"stream_{uuid4().hex}"
        with self.errors():
            self.run(f"DECLARE {name} NO SCROLL CURSOR FOR {sql}", values)
            while rows := self.run(f"FETCH 1000 FROM {name}").fetchall():
                yield from rows
            self.run(f"CLOSE {name}")

    def write_to(self, file: Path) -> None:
        """Write the backup as an SQLite file, which needs neither pg_dump nor a server."""
        with closing(Sqlite(file)) as backup:
            copy(self, backup)

    def scrub(self, *, thoroughly: bool = False) -> None:
        """Rewrite the tables if `thoroughly`. Otherwise autovacuum reclaims deleted rows in
        time."""
        if thoroughly:
            with self.errors():
                for table in self.connection.get_tables():
                    self.run(f'VACUUM (FULL, ANALYZE) "{table}"')

    def describe(self, error: Exception) -> str:
        while hasattr(error, "orig"):  # peewee wraps the driver's error, sometimes twice.
            error = error.orig
        # Only the first line is kept. The others quote the statement or row, which may hold a post.
        message = " ".join(str(error).partition("\n")[0].split()).rstrip(".")
        if code := getattr(error, "sqlstate", None):
            advice = next((text for start, text in _ADVICE.items() if code.startswith(start)), "")
        elif "password" in message:
            advice = "Put this user's password in the environment variable PGPASSWORD."
        elif message.endswith("does not exist"):
            advice = "Create it, or correct `store` in scout.yaml."
        else:
            advice = _UNREACHABLE if isinstance(error, psycopg.OperationalError) else ""
        return f"{message}. {advice}".strip()


def _serial(table: type[Table]) -> list[str]:
    key: Any = table._meta.primary_key
    return [f'"{table._meta.table_name}"', key.column_name]


def connect(workspace: Workspace, url: str, read_only: bool = False) -> Postgres:
    return Postgres(url, workspace.root, read_only=read_only)


def open_store(workspace: Workspace, url: str) -> SqlStore:
    return SqlStore(workspace, connect(workspace, url))
