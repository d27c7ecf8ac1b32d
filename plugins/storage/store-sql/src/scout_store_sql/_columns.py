"""Base classes and column types that read and compare the same in every dialect."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, ClassVar

import peewee

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(values: Iterable[Any]) -> list[Any]:
    """Replace each NUL and lone surrogate in a statement's values with U+FFFD.

    PostgreSQL can hold neither, and SQLite only NUL. Both stores must hold the same text.
    """
    return [
        _UNSTORABLE.sub("\N{REPLACEMENT CHARACTER}", value)
        if isinstance(value, str) and ("\0" in value or not value.isascii())
        else value
        for value in values
    ]


class Table(peewee.Model):
    """A table is bound to no database, so a process can open several. `Database` runs its
    queries."""

    holds_post_text: ClassVar[bool] = False
    """Whether its rows hold text from posts, or something that could give that text away.
    While it has rows and its plugin is missing, nothing can be erased."""
    governs_scans_when: ClassVar[str] = ""
    """An SQL condition. While a row meets it and the table's plugin is missing, nothing scans."""

    class Meta:
        legacy_table_names = False


class History(Table):
    """A table whose rows can never be changed or removed. Triggers enforce this."""

    deletable_when: ClassVar[str] = ""
    """An SQL condition on `OLD`, under which retention may delete a row."""


class Id(peewee.BigAutoField):
    """A primary key that grows in the order of insertion, and is never given out twice."""

    def ddl(self, ctx: Any) -> Any:
        return peewee.NodeList(
            [super().ddl(ctx), peewee.SQL(ctx.state.field_types.get("NEVER_REUSED", ""))]
        )


@lru_cache(maxsize=16)  # A batch's rows share one time.
def _spelt(utc: datetime) -> str:
    return utc.isoformat(timespec="microseconds").replace("+00:00", "Z")


class Instant(peewee.Field):
    """A time in UTC, as ISO 8601 text of one width, which sorts as time does."""

    field_type = "TEXT"

    def db_value(self, value: datetime | None) -> str | None:
        return None if value is None else _spelt(value.astimezone(UTC))

    def python_value(self, value: str | None) -> datetime | None:
        return None if value is None else datetime.fromisoformat(value)


class Json(peewee.Field):
    """Anything that JSON can hold, as text. None is NULL."""

    field_type = "TEXT"
    _encode = json.JSONEncoder(separators=(",", ":")).encode

    def db_value(self, value: object) -> str | None:
        return None if value is None else self._encode(value)

    def python_value(self, value: str | None) -> Any:
        return None if value is None else json.loads(value)


_AS_IS: dict[type, set[type]] = {
    field: {kind, type(None)}
    for field, kind in [
        (peewee.TextField, str),
        (peewee.IntegerField, int),
        (peewee.BigIntegerField, int),
        (Id, int),
        (peewee.DoubleField, float),
        (peewee.BooleanField, bool),
    ]
}


def converted(convert: Callable[[Any], Any] | None, column: Sequence[Any]) -> Sequence[Any]:
    """Apply a field's `db_value` or `python_value` to a whole column.

    It is skipped where it would change nothing, since it can take longer than the statement.
    """
    field = getattr(convert, "__self__", None)
    if convert is None or _AS_IS.get(type(field), set()).issuperset(map(type, column)):
        return column
    return list(map(convert, column))
