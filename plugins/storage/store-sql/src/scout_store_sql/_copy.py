"""Copies every plugin's tables, installed or not, from one database into another of any dialect."""

from collections.abc import Iterator
from itertools import batched, zip_longest
from typing import Any

import peewee

from scout_core import StoreError, Workspace, progress

from ._columns import History, Table
from ._database import Database
from ._layout import Schemas, plain_table, stored_schemas
from ._schema import migrate

_ROWS_A_WRITE = 1000


def copy(source: Database, target: Database, workspace: Workspace | None = None) -> dict[str, int]:
    """Copy the source as it stands at one moment, and return how many rows each table has.

    Nothing is committed unless every row reads back the same. Given a workspace, its plugins
    finish their tables at once, and not when the copy is first opened.
    """
    with source.snapshot(), target.transaction():
        present = stored_schemas(target)
        if any(target.first(table.select()) for table in _tables(*present.values())):
            raise StoreError(f"{target.name} already holds a workspace. Name an empty database.")
        schemas = stored_schemas(source).values()
        for schema in schemas:
            if schema.name not in present:
                _make_room(target, schema)
            elif present[schema.name].version != schema.version:
                raise StoreError(f"{target.name} has another version of the {schema.name} tables.")
        tables = _tables(*schemas)
        counts = {table._meta.table_name: source.count(table.select()) for table in tables}
        with progress("Copying", sum(counts.values())) as advance:
            for table in tables:
                names = table._meta.sorted_field_names
                for rows in batched(_rows(source, table), _ROWS_A_WRITE):
                    target.insert_many(table, [dict(zip(names, row, strict=True)) for row in rows])
                    advance(len(rows))
                if table._meta.auto_increment:
                    target.set_last_id(table, source.last_id(table))
        if workspace:
            migrate(target, workspace)
        with progress("Verifying", sum(counts.values())) as advance:
            for table in tables:
                _verify(source, target, table)
                advance(counts[table._meta.table_name])
    return counts


def _tables(*schemas: Any) -> list[type[Table]]:
    return [plain_table(name, layout) for each in schemas for name, layout in each.tables.items()]


def _make_room(db: Database, schema: Any) -> None:
    peewee.SchemaManager(Schemas, db.connection).create_all()
    db.insert(Schemas, **schema._asdict() | {"plain": True})
    for table in _tables(schema):
        peewee.SchemaManager(table, db.connection).create_all(safe=False)
        if issubclass(table, History):
            db.protect(table)


def _rows(db: Database, table: type[Table]) -> Iterator[list[Any]]:
    fields = table._meta.sorted_fields
    key = [field for field in table._meta.get_primary_keys() if field]
    query = table.select().order_by(*key or [field.asc(nulls="first") for field in fields])
    readers = [field.python_value for field in fields]
    for row in db.stream(query):
        yield [read(value) for read, value in zip(readers, row, strict=True)]


def _verify(source: Database, target: Database, table: type[Table]) -> None:
    pairs = zip_longest(_rows(source, table), _rows(target, table))
    for number, (original, copied) in enumerate(pairs, 1):
        if original != copied:
            raise StoreError(
                f"row {number:,} of {table._meta.table_name} did not read back from {target.name} "
                f"as it is in {source.name}. Nothing was copied."
            )
