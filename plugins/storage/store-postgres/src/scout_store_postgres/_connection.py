"""peewee's PostgreSQL connection, made to give the answers that SQLite gives."""

import logging
from typing import Any, ClassVar, cast

import peewee
import psycopg
from psycopg.abc import Buffer
from psycopg.adapt import Loader
from psycopg.pq import TransactionStatus

from scout_store_sql.api import storable

_SESSION = (
    "SET lock_timeout = '120s'; SET client_min_messages = error; SET jit = off; "
    # A machine that vanishes while it holds the write lock loses it within a minute.
    "SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; "
    "SET tcp_keepalives_count = 3; SET tcp_user_timeout = '60s'"
)

# psycopg warns about its own clean-up after an error, which Scout reports anyway.
logging.getLogger("psycopg").setLevel(logging.ERROR)


class _NumberLoader(Loader):
    """SUM and AVG of integers are `numeric`, which would otherwise arrive as a Decimal."""

    def load(self, data: Buffer) -> int | float:
        text = bytes(data)
        return int(text) if text.lstrip(b"-").isdigit() else float(text)


class _Session(psycopg.Connection[Any]):
    """A connection that closes when its thread ends, as SQLite's does."""

    def __del__(self, _: Any = None, /) -> None:
        self.close()


class Connection(peewee.PostgresqlDatabase):
    field_types: ClassVar[dict[str, str]] = {  # type: ignore[misc]
        **peewee.PostgresqlDatabase.field_types,
        "AUTO": "BIGSERIAL",
        "FLOAT": "DOUBLE PRECISION",
        "INT": "BIGINT",
        "TEXT": 'TEXT COLLATE "C"',  # Sorts by code point, whatever the server's locale.
    }

    def __init__(self, parameters: dict[str, Any], *, read_only: bool) -> None:
        super().__init__("scout", prefer_psycopg3=True)
        self._parameters = parameters
        self._read_only = read_only

    @property
    def session(self) -> psycopg.Connection[Any]:
        """This thread's connection, which is opened if need be."""
        return cast(_Session, peewee.Database.connection(self))

    def _connect(self) -> Any:
        session = _Session.connect(autocommit=True, **self._parameters)
        encoding = session.info.parameter_status("server_encoding")
        if encoding not in ("UTF8", "SQL_ASCII"):
            raise psycopg.NotSupportedError(
                f"its encoding is {encoding}, which cannot hold every post. "
                "Make one with `createdb --encoding UTF8 --template template0`"
            )
        session.adapters.register_loader("numeric", _NumberLoader)
        session.execute(_SESSION)
        if self._read_only:
            session.execute("SET default_transaction_read_only = on")
        return session

    def execute_sql(self, sql: str, params: Any = None) -> Any:
        try:
            return self._execute(sql, params)
        except peewee.OperationalError:
            # The server may have restarted since this connection was last used. Scout writes only
            # in transactions, so a statement outside one can be sent again.
            if self.in_transaction() or self.is_closed() or not self.session.broken:
                raise
            self.close()
            return self._execute(sql, params)

    def _execute(self, sql: str, params: Any) -> Any:
        session = self.session
        with peewee.__exception_wrapper__:  # type: ignore[attr-defined]
            if sql == "COMMIT" and session.info.transaction_status is TransactionStatus.INERROR:
                # Committing a failed transaction would roll it back, and still report success.
                raise psycopg.InternalError("a statement failed, so nothing was committed")
            # Values are spelt out for the planner, which then knows their types, can match partial
            # indexes, and can tell that GROUP BY repeats a selected expression.
            return psycopg.ClientCursor(session).execute(sql, storable(params) if params else None)
