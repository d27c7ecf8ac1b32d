import sqlite3
from contextlib import closing

import peewee
import pytest

from scout_core import Component, StoreError
from scout_core.testing import Plugin
from scout_store_sql import SCHEMA
from scout_store_sql.api import History, Id, Schema, sql_store


class Diary(History):
    id = Id()
    entry = peewee.TextField(unique=True)


def rebuild(db):
    """An upgrade as SQLite often needs them: it drops the table, and so its triggers."""
    for statement in [
        "CREATE TABLE next (id INTEGER PRIMARY KEY, entry TEXT UNIQUE)",
        "INSERT INTO next SELECT id, upper(entry) FROM diary",
        "DROP TABLE diary",
        "ALTER TABLE next RENAME TO diary",
    ]:
        db.connection.execute_sql(statement)


def fail(db):
    db.connection.execute_sql("SELECT * FROM nowhere")


def open_with(scout, *upgrades):
    scout.close()
    schema = Component(SCHEMA, "diary", str(len(upgrades) + 1), lambda _: Schema([Diary], upgrades))
    scout.plugins[:] = [Plugin(schema)]
    return sql_store(scout.open()).db


def entries(path):
    with closing(sqlite3.connect(path)) as connection:
        return [entry for (entry,) in connection.execute("SELECT entry FROM diary")]


@pytest.fixture
def path(scout):
    open_with(scout).insert(Diary, entry="first")
    return scout.root / "scout.db"


@pytest.mark.sqlite
def test_an_upgrade_runs_once_after_a_backup_and_keeps_the_triggers(scout, path):
    open_with(scout, rebuild)
    db = open_with(scout, rebuild)
    assert entries(path) == ["FIRST"]
    assert [entries(backup) for backup in db.backups()] == [["first"]]
    with pytest.raises(StoreError, match="append-only"):
        db.execute(Diary.delete())


@pytest.mark.sqlite
def test_a_failed_upgrade_changes_nothing(scout, path):
    with pytest.raises(StoreError, match="nowhere"):
        open_with(scout, rebuild, fail)
    assert entries(path) == ["first"]
    with pytest.raises(StoreError, match="append-only"):
        open_with(scout).execute(Diary.delete())


@pytest.mark.sqlite
def test_a_newer_database_is_refused_untouched(scout, path):
    open_with(scout, rebuild)
    scout.close()
    before = path.read_bytes()
    with pytest.raises(StoreError, match="newer Scout"):
        open_with(scout)
    assert path.read_bytes() == before


@pytest.mark.sqlite
def test_an_absent_plugins_tables_survive(scout, path):
    scout.plugins.clear()
    scout.dossier()
    scout.scan("acme")
    assert entries(sql_store(scout.open()).db.back_up()) == entries(path) == ["first"]


@pytest.mark.sqlite
def test_a_file_that_is_no_database_is_left_alone(scout):
    path = scout.write("scout.db", "my notes, " * 100)
    assert "not a database" in scout.run("list", status=1).stderr
    assert path.read_text() == "my notes, " * 100


def test_a_database_in_a_missing_folder_says_what_to_check(scout):
    scout.configure(store="sqlite:///nowhere/scout.db")
    assert "Check that its folder exists" in scout.run("list", status=1).stderr
