"""A backup goes back in one step, and no empty store takes the place of a lost one unasked."""

import pytest

from tests.stores import dump

pytestmark = pytest.mark.sqlite


@pytest.fixture
def backup(scout, tmp_path, monkeypatch):
    """A backup of one post, named from outside the workspace, which has since seen a second."""
    monkeypatch.chdir(tmp_path)
    scout.dossier("acme")
    scout.scan("acme one")
    scout.run("store", "backup", "--output", "backup.db")
    scout.scan("acme two")
    return "backup.db"


def texts(scout):
    return sorted(row["text"] for row in scout.rows("list"))


def test_a_restore_keeps_the_store_that_it_replaces(scout, backup):
    [result] = scout.rows("store", "restore", backup)
    assert texts(scout) == ["acme one"]
    scout.run("store", "restore", result["previous"])
    assert texts(scout) == ["acme one", "acme two"]


@pytest.mark.parametrize("content", [None, b"not a database" * 100])
def test_a_lost_or_damaged_store_is_restored(scout, backup, content):
    (scout.root / "scout.db").unlink()
    if content:
        scout.write("scout.db", content)
    scout.run("store", "restore", backup)
    assert texts(scout) == ["acme one"]


def test_a_damaged_backup_changes_nothing(scout, backup, tmp_path):
    before, whole = dump(scout), (tmp_path / backup).read_bytes()
    (tmp_path / backup).write_bytes(whole[: len(whole) // 2] + b"\xff" * (len(whole) // 2))
    scout.run("store", "restore", backup, status=1)
    assert dump(scout) == before
    assert not list(scout.root.glob("scout.db.backup-*"))


def test_a_store_in_use_is_not_replaced(scout, backup):
    scout.open().store.evaluations([1])
    assert "is in use" in scout.run("store", "restore", backup, status=1).stderr
    assert len(texts(scout)) == 2


@pytest.mark.parametrize("store", ["sqlite:///scout.db", "sqlite:///restored.db"])
def test_no_empty_store_is_started_unasked(scout, backup, store):
    if store.endswith("scout.db"):
        (scout.root / "scout.db").unlink()
    scout.configure(store=store)
    for command in ("list", "scan"):
        assert "store restore" in scout.run(command, status=1).stderr
    assert not (scout.root / store.removeprefix("sqlite:///")).exists()
    scout.run("store", "create")
    assert texts(scout) == []
    assert "already" in scout.run("store", "create", status=1).stderr


def test_a_run_may_ask_for_an_empty_store_of_its_own(scout, backup, tmp_path):
    (workspace := scout.open()).override(store=f"sqlite:///{tmp_path}/trial.db")
    assert workspace.store.evaluations([1]) == []
