"""Format versions, and the runner that brings a database up to them."""

from collections.abc import Callable, Sequence

import peewee
from attrs import frozen

from scout_core import StoreError, Workspace, log

from . import SCHEMA
from ._columns import History, Table
from ._database import Database


@frozen
class Schema:
    """One plugin's part of the database."""

    tables: Sequence[type[Table]]
    """As they are today. A new database is made straight from these."""
    upgrades: Sequence[Callable[[Database], None]] = ()
    """The first takes version 1 to 2, and so on. Triggers are off while they run."""
    on_create: Callable[[Database], None] | None = None
    """Makes what a model cannot describe, or fills the new tables from those that exist."""


class Schemas(Table):
    name = peewee.TextField(primary_key=True)
    version = peewee.IntegerField()


def migrate(db: Database, workspace: Workspace) -> None:
    """Create or upgrade every installed plugin's tables. An absent plugin's are left alone."""
    names = sorted(workspace.registry.names(SCHEMA), key=lambda name: name != "core")
    wanted = {name: int(workspace.find(SCHEMA, name).version) for name in names}
    if not (behind := _behind(db, wanted)):
        return
    if any(behind.values()):
        log.info("Upgrading the database. A backup is in %s", db.back_up())
    with db.transaction():
        peewee.SchemaManager(Schemas, db.connection).create_all()
        # Asked again under the lock, since another process may have got here first.
        for name, stored in _behind(db, wanted).items():
            schema = workspace.build(SCHEMA, name)
            if wanted[name] != len(schema.upgrades) + 1:
                raise StoreError(f"the schema {name!r} has no upgrade to version {wanted[name]}")
            _apply(db, schema, stored)
            db.execute(Schemas.delete().where(Schemas.name == name))
            db.insert(Schemas, name=name, version=wanted[name])


def _behind(db: Database, wanted: dict[str, int]) -> dict[str, int]:
    """The stored version of each schema that is not up to date: 0 for one never created."""
    with db.errors():
        exists = db.connection.table_exists(Schemas._meta.table_name)
    stored = dict(db.rows(Schemas.select())) if exists else {}
    for name, version in wanted.items():
        if stored.get(name, 0) > version:
            raise StoreError(
                f"{db.name} was written by a newer Scout ({name} format {stored[name]}; this one "
                f"reads up to {version}). Nothing was changed. Upgrade Scout to open it."
            )
    return {name: stored.get(name, 0) for name in wanted if stored.get(name) != wanted[name]}


def _apply(db: Database, schema: Schema, stored: int) -> None:
    histories = [table for table in schema.tables if issubclass(table, History)]
    if stored:
        for table in histories:
            db.unprotect(table)
        for upgrade in schema.upgrades[stored - 1 :]:
            upgrade(db)
    else:
        for new in schema.tables:
            peewee.SchemaManager(new, db.connection).create_all(safe=False)
        if schema.on_create:
            schema.on_create(db)
    for table in histories:
        db.protect(table)
