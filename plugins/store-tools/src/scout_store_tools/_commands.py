"""The commands. Neither migrates what it reads, so both work on any release's store."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import click

from scout_core import ScoutError, Workspace, json_option, pass_workspace, plural, say, say_json
from scout_store_sql import DATABASE
from scout_store_sql.api import Database, copy

_FILE = "sqlite:///"


@click.group()
def store() -> None:
    """Copy and back up the store."""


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

    It has every plugin's tables, installed or not. `scout store copy --from FILE` restores it.
    """
    if output and output.exists():
        raise ScoutError(f"{output} exists, and a backup never overwrites. Name a new file.")
    with _existing(workspace) as db:
        path = db.back_up(output)
    if as_json:
        say_json({"path": str(path), "bytes": path.stat().st_size})
    else:
        say(f"Backed up {db.name} to {path}")


def _url(given: str) -> str:
    """A file is found from where the user stands, with or without a scheme."""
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
