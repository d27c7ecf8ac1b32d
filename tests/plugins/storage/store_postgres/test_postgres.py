"""What is particular to a server."""

import json

import pytest

from scout_core import StoreError
from scout_store_sql.api import sql_store, tables
from tests.stores import connect, sql

pytestmark = pytest.mark.postgres


@pytest.fixture
def used(scout, postgres_url):
    scout.configure(store=postgres_url)
    scout.dossier()
    scout.scan("acme")
    return scout


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE evaluations SET score = 0",
        "DELETE FROM evaluations",
        "INSERT INTO evaluations SELECT * FROM evaluations ON CONFLICT (id) DO UPDATE SET id = 0",
        "SET session_replication_role = replica; DELETE FROM evaluations",
    ],
)
def test_history_cannot_be_rewritten(used, statement):
    with pytest.raises(StoreError, match="append-only"):
        sql(used, statement)


def test_no_plugins_history_can_be_truncated(used):
    layouts = [json.loads(text) for (text,) in sql(used, "SELECT tables FROM schemas")]
    histories = [name for each in layouts for name in each if each[name]["history"]]
    assert {"evaluations", "grade_revisions", "feedback_snapshots"} < set(histories)
    for table in histories:
        with pytest.raises(StoreError, match=f"{table} is append-only"):
            sql(used, f"TRUNCATE {table}")


def test_a_snapshot_sees_no_change_and_makes_none(used):
    posts = tables.Posts.select()
    with connect(used) as db:
        with db.snapshot():
            assert db.count(posts) == 1
            used.scan("acme again")
            assert db.count(posts) == 1
        with pytest.raises(StoreError, match="read-only"), db.snapshot():
            db.run("DELETE FROM sources")


def test_a_swallowed_error_cannot_pass_for_a_commit(used):
    db = sql_store(used.open()).db

    def carry_on():
        with db.transaction(), pytest.raises(StoreError, match="nowhere"):
            db.run("SELECT * FROM nowhere")

    with pytest.raises(StoreError, match="nothing was committed"):
        carry_on()


def test_a_lost_connection_is_made_again(used):
    db = sql_store(used.open()).db
    sql(used, "SELECT pg_terminate_backend(?, 5000)", db.session.info.backend_pid)
    assert db.count(tables.Posts.select()) == 1


def test_the_grade_corpus_is_audited_through_a_uri(used, postgres_url):
    used.run("grade", "import", used.write("grades.csv", "evaluation_id,relevant\n1,yes\n"))
    used.run("grade-corpus", "audit", "--db-uri", postgres_url)
    assert (used.root / "grade-reports/audit.json").exists()


@pytest.mark.parametrize(
    ("change", "status", "advice"),
    [
        (("/postgres?", "/absent?"), 1, "Create it"),
        (("%3Dtest_", "%3Dabsent_"), 1, "Create the schema"),
        (("s3cret@", "s3cret@x@"), 2, "%40"),
        (("?", "?colour=red&"), 2, "cannot be read"),
    ],
)
def test_a_wrong_address_is_explained_without_its_password(
    scout, postgres_url, change, status, advice
):
    scout.configure(store=postgres_url.replace("@", ":s3cret@").replace(*change))
    error = scout.run("list", status=status).stderr
    assert advice in error
    assert "s3cret" not in error
