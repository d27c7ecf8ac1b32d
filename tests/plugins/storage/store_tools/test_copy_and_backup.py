import threading
from concurrent.futures import ThreadPoolExecutor

import peewee
import pytest

from scout_core import Component, StoreError, hookimpl
from scout_core.testing import Plugin
from scout_store_sql import SCHEMA
from scout_store_sql.api import History, Id, Schema, sql_store
from scout_store_sqlite.api import Sqlite
from tests.processes import FACTS, QUESTION
from tests.stores import connect, dump, sql


class Diary(History):
    id = Id()
    entry = peewee.TextField(unique=True)
    picture = peewee.BlobField(null=True)


DIARY = Plugin(Component(SCHEMA, "diary", "1", lambda _: Schema([Diary])))


@pytest.fixture
def used(scout, store_url):
    """A workspace with drafts, a grade, and a table of a plugin that has since been removed."""
    scout.configure(store=store_url)
    scout.dossier("acme", facts=FACTS)
    scout.plugins.append(DIARY)
    scout.scan(f"acme: {QUESTION}", "acme 100% \0 'é' 🙂 \\N", "lunch")
    scout.run("grade", "import", scout.write("grades.csv", "evaluation_id,relevant\n1,yes\n"))
    sql_store(scout.open()).db.insert(Diary, entry="kept", picture=b"\0\xff")
    scout.close()
    scout.plugins.clear()
    return scout


@pytest.fixture(params=["to-sqlite", pytest.param("to-postgres", marks=pytest.mark.postgres)])
def target(request, tmp_path):
    if request.param == "to-sqlite":
        return f"sqlite:///{tmp_path}/copy.db"
    return request.getfixturevalue("new_postgres_url")()


def shown(scout):
    return scout.rows("list", "--all"), scout.run("why", 1).stdout, scout.rows("stats")


def assert_whole(scout, url, before):
    scout.configure(store=url)
    assert shown(scout) == before
    for table in ("evaluations", "diary"):
        with pytest.raises(StoreError, match="append-only"):
            sql(scout, f"DELETE FROM {table}")
    assert scout.scan("lunch", "acme anew")["new"] == 1
    assert max(row["id"] for row in scout.rows("list")) == 4

    scout.plugins.append(DIARY)
    db = sql_store(scout.open()).db
    assert [(*row[:2], bytes(row[2])) for row in db.rows(Diary.select())] == [
        (1, "kept", b"\0\xff")
    ]
    assert db.insert(Diary, entry="next") == 2
    with pytest.raises(StoreError):
        db.insert(Diary, entry="next")


def test_a_copy_is_the_whole_workspace(used, target):
    before, rows = shown(used), dump(used)
    [copied] = used.rows("store", "copy", "--to", target)
    assert dump(used) == rows
    assert (copied["tables"]["evaluations"], copied["tables"]["diary"]) == (3, 1)
    assert_whole(used, target, before)


def test_a_backup_can_be_restored(used, target):
    before = shown(used)
    [backup] = used.rows("store", "backup")
    assert backup["path"].startswith(f"{used.root}/scout.db.backup-")
    used.run("store", "copy", "--from", backup["path"], "--to", target)
    assert_whole(used, target, before)


def test_a_store_that_holds_anything_is_never_written_over(used, target, store_url):
    used.run("store", "copy", "--to", target)
    rows = dump(used, target)
    own = store_url.replace("scout.db", f"{used.root}/scout.db")
    for url in (target, own):
        assert "already holds" in used.run("store", "copy", "--to", url, status=1).stderr
    assert dump(used, target) == rows


def test_a_copy_that_does_not_read_back_is_undone(used, tmp_path, monkeypatch):
    def garble(db, table, rows):
        insert_many(db, table, [row | {"_text": "?"} if "_text" in row else row for row in rows])

    insert_many, target = Sqlite.insert_many, f"sqlite:///{tmp_path}/copy.db"
    monkeypatch.setattr(Sqlite, "insert_many", garble)
    result = used.run("store", "copy", "--to", target, status=1)
    assert "row 1 of post_revisions did not read back" in result.stderr
    assert dump(used, target) == {}


def test_a_backup_during_a_scan_has_what_was_committed_and_holds_nobody_up(used, tmp_path):
    writing, done = threading.Event(), threading.Event()

    class Slow:
        @hookimpl
        def scout_recorded(self):
            writing.set()
            assert done.wait(60)

    used.plugins.append(Slow())
    with connect(used) as db, ThreadPoolExecutor(1) as pool:
        scan = pool.submit(used.scan, "acme late")
        assert writing.wait(60)
        db.back_up(file := tmp_path / "during.db")
        done.set()
        assert scan.result()["relevant"] == 1
    used.configure(store=f"sqlite:///{file}")
    assert len(used.rows("list", "--all")) == 3
    assert used.scan()["relevant"] == 1  # It had the post, which was still waiting.


def test_files_are_found_from_where_the_user_stands(used, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    used.run("store", "backup", "--output", "b.db")
    assert "never overwrites" in used.run("store", "backup", "--output", "b.db", status=1).stderr
    result = used.run("store", "copy", "--from", "b.db", "--to", "sqlite:///c.db")
    assert f"`store: sqlite:///{tmp_path}/c.db`" in result.stdout
    error = used.run("store", "backup", "--output", "nowhere/b.db", status=1).stderr
    assert "nowhere" in error


def test_there_is_nothing_to_copy_before_the_first_scan(scout, tmp_path):
    for line in (["backup"], ["copy", "--to", tmp_path / "copy.db"]):
        assert "there is no store" in scout.run("store", *line, status=1).stderr
    assert list(tmp_path.rglob("*.db*")) == []
