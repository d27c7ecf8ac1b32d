"""The commands. Neither migrates what it reads, so both work on any release's store."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import click

from scout_core import ScoutError, Workspace, json_option, pass_workspace, plural, say, say_json
from scout_store_sql import DATABASE
from scout_store_sql.api import Database, copy, migrate

_FILE = "sqlite:///"


@click.group()
def store() -> None:
    """Copy, back up and restore the store."""


@click.command("copy")
@click.option(
    "--to", "target", metavar="URL", required=True, help="An empty database, or a new file."
)
@click.option("--from", "source", metavar="URL", help="Copy this, such as a backup, instead.")
@json_option
@pass_workspace
def copy_(workspace: Workspace, target: str, source: str | None, as_json: bool) -> None:
    """Copy every plugin's tables, installed or not, and verify the copy row for row.

    It takes the store as it stands at one moment, so stop scans and watches before moving for
    good. Nothing is kept unless all of it reads back the same. scout.yaml is left as it is.
    """
    target = _url(target)
    with (
        _existing(workspace, _url(source) if source else None) as original,
        closing(_connect(workspace, target, read_only=False)) as new,
    ):
        counts = copy(original, new, workspace)
    if as_json:
        say_json({"rows": sum(counts.values()), "tables": counts})
        return
    rows, tables = plural(sum(counts.values()), "row"), plural(len(counts), "table")
    say(f"Copied {rows} in {tables} to {new.name}, and verified each.")
    # A server's URL may hold a password.
    setting = f"`store: {target}`" if target.startswith(_FILE) else "`store` to that URL"
    say(f"To use the copy, set {setting} in {workspace.root / 'scout.yaml'}.")


@click.command()
@click.option(
    "--output",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A new file. [default: scout.db.backup-TIME, in the workspace]",
)
@json_option
@pass_workspace
def backup(workspace: Workspace, output: Path | None, as_json: bool) -> None:
    """Write the store, as it stands at one moment, to an SQLite file. Scans can go on meanwhile.

    It has every plugin's tables, installed or not. `scout store restore FILE` restores it.
    """
    if output and output.exists():
        raise ScoutError(f"{output} exists, and a backup never overwrites. Name a new file.")
    with _existing(workspace) as db:
        path = db.back_up(output)
    if as_json:
        say_json({"path": str(path), "bytes": path.stat().st_size})
    else:
        say(f"Backed up {db.name} to {path}")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False))
@json_option
@pass_workspace
def restore(workspace: Workspace, file: str, as_json: bool) -> None:
    """Restore the backup FILE to the store that scout.yaml names, and verify it row for row.

    Stop every other Scout process first. An SQLite file that is in the way is kept as a backup.
    A database on a server must be empty.
    """
    workspace.require()
    with (
        _existing(workspace, _url(file)) as original,
        closing(_connect(workspace, workspace.config.store, read_only=False)) as db,
        db.set_aside() as kept,
    ):
        counts = copy(original, db, workspace)
    if as_json:
        say_json({"rows": sum(counts.values()), "tables": counts, "previous": kept and str(kept)})
        return
    say(f"Restored {plural(sum(counts.values()), 'row')} to {db.name}, and verified each.")
    if kept:
        say(f"The store as it was is in {kept}")
    say("Repeat each demotion and each `scout forget` that came after the backup.")


@click.command()
@pass_workspace
def create(workspace: Workspace) -> None:
    """Start an empty store where scout.yaml says. A new workspace needs no such step."""
    workspace.require()
    with closing(_connect(workspace, workspace.config.store, read_only=False)) as db:
        if db.holds_workspace():
            raise ScoutError(f"{db.name} holds a store already, which was left as it is.")
        migrate(db, workspace)
    say(f"Made an empty store at {db.name}")


def _url(given: str) -> str:
    """Turn an argument into a store's URL. A file is relative to the current folder."""
    if "://" in given and not given.startswith(_FILE):
        return given
    return f"{_FILE}{Path(given.removeprefix(_FILE)).expanduser().absolute()}"


def _connect(workspace: Workspace, url: str, *, read_only: bool) -> Database:
    return workspace.build(DATABASE, url.partition("://")[0], url, read_only)


@contextmanager
def _existing(workspace: Workspace, url: str | None = None) -> Iterator[Database]:
    if url is None:
        workspace.require()
    with closing(_connect(workspace, url or workspace.config.store, read_only=True)) as db:
        if not db.holds_workspace():
            raise ScoutError(f"there is no store at {db.name}. A scan makes one.")
        yield db
