"""What the database itself refuses, and the one deletion that it allows."""

import sqlite3
from contextlib import closing

import pytest

from scout_core import Post, Status, hookimpl
from scout_core.testing import FakeSource
from scout_store_sql.api import sql_store, tables
from tests.core.stubs import statuses, stubbed


@pytest.mark.parametrize(
    "table", ["evaluations", "dossier_revisions", "identities", "status_events"]
)
@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE {0} SET id = id + 100",
        "DELETE FROM {0}",
        "INSERT OR REPLACE INTO {0} SELECT * FROM {0}",
    ],
)
@pytest.mark.sqlite
def test_history_cannot_be_rewritten_from_outside(scout, table, statement):
    stubbed(scout)
    scout.scan("acme")
    store = sql_store(scout.open())
    store.change_status(store.evaluations([1])[0], Status.DECLINED, "ada", scout.clock())
    with closing(sqlite3.connect(scout.root / "scout.db")) as connection:
        assert connection.execute("PRAGMA journal_mode").fetchone() == ("wal",)
        with pytest.raises(sqlite3.IntegrityError, match="append-only"):
            connection.execute(statement.format(table))


def test_status_is_folded_from_events(scout):
    stubbed(scout)
    scout.scan("acme")
    store = sql_store(scout.open())
    store.change_status(store.evaluations([1])[0], Status.DECLINED, "ada", scout.clock())
    assert statuses(scout) == {"acme": "declined"}
    assert store.db.column(tables.Evaluations.select(tables.Evaluations.status)) == ["surfaced"]


def test_retention_takes_only_old_live_posts_that_nothing_refers_to(scout):
    erased = []

    class Witness:
        @hookimpl
        def scout_erase(self, erasure):
            erased.extend(erasure.post_keys)

    source = FakeSource(Post(text="graded"), Post(text="stale"))
    scout.plugins += [source, Witness()]
    scout.configure(sources=["fake"])
    scout.dossier()
    scout.scan()
    scout.scan("from a file")
    scout.clock.advance(days=2)
    source.script.append(Post(text="fresh"))
    scout.scan()

    store = sql_store(scout.open())
    store.keep([1])
    assert store.prune(before=scout.clock()) == 1
    assert (set(statuses(scout)), erased) == ({"graded", "from a file", "fresh"}, [2])
    [left] = store.db.rows(tables.PrunedCounts.select())
    assert left[1:] == ("2026-03-01", "acme", "not_relevant", 1)


def test_the_id_of_a_pruned_evaluation_is_never_given_out_again(scout):
    scout.plugins.append(FakeSource(Post(text="stale")))
    scout.configure(sources=["fake"])
    scout.dossier()
    scout.scan()
    scout.clock.advance(days=1)
    sql_store(scout.open()).prune(before=scout.clock())
    scout.scan("acme")
    assert [row["id"] for row in scout.rows("list", "--all")] == [2]


def test_a_text_remembers_whether_it_came_from_a_live_source(scout):
    scout.plugins.append(FakeSource(Post(text="acme, live")))
    scout.configure(sources=["fake"])
    scout.dossier()
    scout.scan()
    scout.scan("acme, filed")
    query = tables.PostRevisions.select(tables.PostRevisions.text, tables.PostRevisions.live)
    assert dict(sql_store(scout.open()).db.rows(query)) == {
        "acme, live": True,
        "acme, filed": False,
    }
