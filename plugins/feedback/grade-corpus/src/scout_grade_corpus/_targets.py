"""Opens the database that a command names, without creating or migrating anything."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import peewee

from scout_core import ScoutError, Workspace
from scout_store_sql import DATABASE, SCHEMA
from scout_store_sql.api import Database

_FILE = "sqlite:///"
_SCHEMAS = peewee.Table("schemas", ("name", "version"))


def without_mode(uri: str) -> str:
    """The path or URL that a read-only URI names. A server's URL need not say `mode=ro`."""
    address, _, query = uri.partition("?")
    # They are not decoded, since a server's own options must reach it as typed.
    options = query.split("&")
    modes = {option for option in options if option.startswith("mode=")}
    if modes != {"mode=ro"} and (modes or file_of(address)):
        raise ScoutError("--db-uri must say mode=ro, as in 'file:scout.db?mode=ro'")
    if address.startswith("file:"):
        return url2pathname(urlsplit(address).path)
    others = "&".join(option for option in options if option != "mode=ro")
    return f"{address}?{others}" if others else address


def file_of(target: str) -> Path | None:
    """The database's file, unless it is on a server."""
    is_file = target.startswith((_FILE, "file:")) or "://" not in target
    return Path(target.removeprefix(_FILE)).expanduser().absolute() if is_file else None


@contextmanager
def opened(workspace: Workspace, target: str, *, read_only: bool) -> Iterator[Database]:
    if (file := file_of(target)) and not file.is_file():
        raise ScoutError(f"there is no database at {file}")
    url = f"{_FILE}{file}" if file else target
    with closing(workspace.build(DATABASE, url.partition("://")[0], url, read_only)) as db:
        yield db


def schema_version(workspace: Workspace, db: Database) -> int:
    """The format version of the grade tables. Refuses any that this Scout would not write."""
    with db.errors():
        stored = dict(db.rows(_SCHEMAS.select())) if db.connection.table_exists("schemas") else {}
    for name in ("core", "grading"):
        wanted = int(workspace.find(SCHEMA, name).version)
        if name not in stored:
            raise ScoutError(f"{db.name} holds no grades: Scout's {name} tables are not in it")
        if stored[name] != wanted:
            advice = "Upgrade Scout" if stored[name] > wanted else "Run `scout list` to migrate it"
            raise ScoutError(
                f"{db.name} has {name} format {stored[name]}, and this Scout's is {wanted}. "
                f"Nothing was changed. {advice}."
            )
    return int(stored["grading"])
