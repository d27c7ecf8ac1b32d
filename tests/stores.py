"""Stores for tests. `pytest --store postgres` puts every `scout` fixture on PostgreSQL."""

import os
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from subprocess import PIPE, Popen, check_call
from types import SimpleNamespace
from uuid import uuid4

import pytest

from scout_core.testing import Sandbox
from scout_store_sql import DATABASE


def connect(scout, url=None):
    """The sandbox's database, or another, with nothing migrated. Use it in a `with`."""
    workspace = scout.open()
    url = url or workspace.config.store
    return closing(workspace.build(DATABASE, url.partition("://")[0], url, False))


def sql(scout, statement, *values):
    """Go behind Scout's back, on either store. Each `?` takes a value. Raises `StoreError`."""
    with connect(scout) as db, db.errors():
        cursor = db.connection.execute_sql(statement.replace("?", db.connection.param), values)
        return cursor.fetchall() if cursor.description else []


def dump(scout, url=None):
    """Every table's rows, by the table's name."""
    with connect(scout, url) as db:
        run = db.connection.execute_sql
        return {
            table: sorted(run(f'SELECT * FROM "{table}"'), key=repr)
            for table in db.connection.get_tables()
            if not table.startswith("sqlite_")
        }


def stored_bytes(scout):
    """Where to look for a sentinel: SQLite's files, or the rows that PostgreSQL will show."""
    files = b"".join(file.read_bytes() for file in scout.root.glob("scout.db*"))
    return files or repr(dump(scout)).encode()


def pytest_addoption(parser):
    parser.addoption("--store", choices=["sqlite", "postgres"], default="sqlite")


def pytest_runtest_setup(item):
    if item.config.getoption("store") == "postgres" and item.get_closest_marker("sqlite"):
        pytest.skip("it looks at the SQLite file")


@contextmanager
def empty_schema(server):
    """The URL of a new schema on that server. It costs far less than a new database."""
    import psycopg

    name = f"test_{uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE SCHEMA {name}")
    try:
        yield f"{server}{'&' if '?' in server else '?'}options=-csearch_path%3D{name}"
    finally:
        with psycopg.connect(server, autocommit=True) as connection:
            connection.execute("SET lock_timeout = '20s'")
            connection.execute(f"DROP SCHEMA {name} CASCADE")


@pytest.fixture
def new_postgres_url():
    """Each call gives the URL of another empty store."""
    if "SCOUT_POSTGRES_URL" not in os.environ:
        pytest.fail("set SCOUT_POSTGRES_URL, or run the tests through .ci/postgres")
    with ExitStack() as made:
        yield lambda: made.enter_context(empty_schema(os.environ["SCOUT_POSTGRES_URL"]))


@pytest.fixture
def postgres_url(new_postgres_url):
    return new_postgres_url()


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.postgres)])
def store_url(request):
    """Runs a test once on each store."""
    if request.param == "sqlite":
        return "sqlite:///scout.db"
    return request.getfixturevalue("postgres_url")


@pytest.fixture(autouse=True)
def _chosen_store(request):
    if request.config.getoption("store") == "sqlite":
        yield
        return
    new_url, configure, urls = request.getfixturevalue("new_postgres_url"), Sandbox.configure, {}

    def on_postgres(sandbox, **keys):
        if sandbox.root not in urls:
            urls[sandbox.root] = new_url()
        configure(sandbox, **{"store": urls[sandbox.root], **keys})

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Sandbox, "configure", on_postgres)
        yield


@pytest.fixture
def own_postgres():
    """A server that this test may stop and start: its `url`, and `control`, which runs pg_ctl."""
    tell = 'echo "$SCOUT_POSTGRES_URL $SCOUT_POSTGRES_CTL"; cat'
    command = [Path(__file__).parent.parent / ".ci/postgres", "sh", "-c", tell]
    with Popen(command, stdin=PIPE, stdout=PIPE, text=True) as server:
        url, pg_ctl = server.stdout.readline().split()
        yield SimpleNamespace(url=url, control=lambda *words: check_call([pg_ctl, *words]))
