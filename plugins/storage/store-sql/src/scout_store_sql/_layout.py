"""The database's record of its own tables, by which they can be copied without their plugin."""

from typing import Any

import peewee

from ._columns import History, Id, Json, Table
from ._database import Database

_FIELDS: dict[str, Any] = {"AUTO": Id, "BIGAUTO": Id} | {
    field.field_type: field
    for field in (
        peewee.BigIntegerField, peewee.BlobField, peewee.BooleanField, peewee.DateField,
        peewee.DateTimeField, peewee.DoubleField, peewee.FloatField, peewee.IntegerField,
        peewee.SmallIntegerField, peewee.UUIDField,
    )
}  # fmt: skip


class Schemas(Table):
    name = peewee.TextField(primary_key=True)
    version = peewee.IntegerField()
    tables = Json(null=True)
    """The `layout_of` each table, by name."""
    plain = peewee.BooleanField(default=False)
    """Its tables were made by `plain_table`. Its plugin rebuilds them when it next opens them."""


def stored_schemas(db: Database) -> dict[str, Any]:
    """The rows of `Schemas` by name. A database that Scout never opened has none."""
    return {row.name: row for row in db.rows(Schemas.select())} if db.holds_workspace() else {}


def layout_of(table: type[Table], plugin: str) -> dict[str, Any]:
    """All that must be known of a table when the plugin that owns it is missing."""
    meta = table._meta
    return {
        "columns": {field.column_name: field.field_type for field in meta.sorted_fields},
        "key": [field.column_name for field in meta.get_primary_keys() if field],
        "history": issubclass(table, History),
        "plugin": plugin,
        "holds_post_text": table.holds_post_text,
        "governs_scans_when": table.governs_scans_when,
    }


def plain_table(name: str, layout: dict[str, Any]) -> type[Table]:
    """A model with a table's columns and key, and none of its other indexes or constraints."""
    key = layout["key"]
    fields = {
        f"_{column}": _FIELDS.get(kind, peewee.TextField)(
            column_name=column, null=column not in key, primary_key=key == [column]
        )
        for column, kind in layout["columns"].items()
    }
    options: dict[str, Any] = {"table_name": name}
    if len(key) != 1:
        options["primary_key"] = bool(key) and peewee.CompositeKey(*(f"_{each}" for each in key))
    base = History if layout["history"] else Table
    return type(name, (base,), {**fields, "Meta": type("Meta", (), options)})
