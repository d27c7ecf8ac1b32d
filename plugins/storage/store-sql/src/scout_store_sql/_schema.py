"""Format versions, and the runner that brings a database up to them."""

from collections.abc import Callable, Sequence
from typing import Any

import peewee
from attrs import frozen

from scout_core import StoreError, Workspace, log

from . import SCHEMA
from ._columns import History, Table
from ._database import Database
from ._layout import Schemas, layout_of, stored_schemas


@frozen
class Schema:
    """One plugin's part of the database."""

    tables: Sequence[type[Table]]
    """As they are today. A new database is made straight from these."""
    upgrades: Sequence[Callable[[Database], None]] = ()
    """The first takes version 1 to 2, and so on. Triggers are off while they run."""
    on_create: Callable[[Database], None] | None = None
    """Makes what a model cannot describe, or fills the new tables from those that exist.

    A copy carries only `tables`, and runs this again in its new home.
    """


def migrate(db: Database, workspace: Workspace) -> None:
    """Create or upgrade every installed plugin's tables. An absent plugin's are left alone."""
    names = sorted(workspace.registry.names(SCHEMA), key=lambda name: name != "core")
    wanted = {name: int(workspace.find(SCHEMA, name).version) for name in names}
    if not (behind := _behind(db, wanted)):
        return
    if any(stored and stored.version < wanted[name] for name, stored in behind.items()):
        log.info("Upgrading the database. A backup is in %s", db.back_up())
    with db.transaction():
        peewee.SchemaManager(Schemas, db.connection).create_all()
        # Asked again under the lock, since another process may have got here first.
        for name, stored in _behind(db, wanted).items():
            schema = workspace.build(SCHEMA, name)
            if wanted[name] != len(schema.upgrades) + 1:
                raise StoreError(f"the schema {name!r} has no upgrade to version {wanted[name]}")
            _apply(db, schema, stored)
            plugin = _owner(workspace, name)
            layouts = {each._meta.table_name: layout_of(each, plugin) for each in schema.tables}
            db.execute(Schemas.delete().where(Schemas.name == name))
            db.insert(Schemas, name=name, version=wanted[name], tables=layouts)


def _owner(workspace: Workspace, name: str) -> str:
    component = workspace.find(SCHEMA, name)
    return next(owner for each, owner in workspace.registry.offers() if each is component)


def _behind(db: Database, wanted: dict[str, int]) -> dict[str, Any]:
    """The stored row of each schema that is not up to date: None for one never created."""
    stored = stored_schemas(db)
    behind = {}
    for name, version in wanted.items():
        if (row := stored.get(name)) and row.version > version:
            raise StoreError(
                f"{db.name} was written by a newer Scout ({name} format {row.version}; this one "
                f"reads up to {version}). Nothing was changed. Upgrade Scout to open it."
            )
        if not row or row.version < version or row.plain:
            behind[name] = row
    return behind


def _apply(db: Database, schema: Schema, stored: Any) -> None:
    histories = [table for table in schema.tables if issubclass(table, History)]
    if stored:
        for table in histories:
            db.unprotect(table)
        for upgrade in schema.upgrades[stored.version - 1 :]:
            upgrade(db)
        if stored.plain:
            _rebuild(db, schema)
    else:
        _create(db, schema)
    for table in histories:
        db.protect(table)


def _create(db: Database, schema: Schema) -> None:
    for table in schema.tables:
        peewee.SchemaManager(table, db.connection).create_all(safe=False)
    if schema.on_create:
        schema.on_create(db)


def _rebuild(db: Database, schema: Schema) -> None:
    """Make copied tables again as their models describe them, and keep their rows."""
    last_ids = {table: db.last_id(table) for table in schema.tables if table._meta.auto_increment}
    for name in (table._meta.table_name for table in schema.tables):
        db.run(f'CREATE TEMPORARY TABLE "aside_{name}" AS SELECT * FROM "{name}"')
        db.run(f'DROP TABLE "{name}"')
    _create(db, schema)
    for table in schema.tables:
        name = table._meta.table_name
        columns = ", ".join(f'"{column}"' for column in table._meta.columns)
        db.run(f'DELETE FROM "{name}"')  # Whatever `on_create` put there.
        db.run(f'INSERT INTO "{name}" ({columns}) SELECT {columns} FROM "aside_{name}"')
        db.run(f'DROP TABLE "aside_{name}"')
    for table, last_id in last_ids.items():
        db.set_last_id(table, last_id)
