"""With every plugin installed, a store that only has the core's protocol does the basic job."""

import json

import pytest

from scout_core.testing import StoreSuite
from tests.memory_store import memory_plugin

QUESTION = "Does acme need a server?"
FACT = {"id": "no-server", "text": "Acme needs no server.", "questions": [QUESTION]}


@pytest.fixture
def scout(scout):
    scout.plugins.append(memory_plugin())
    scout.configure(store="memory://")
    return scout


class TestConformance(StoreSuite):
    @pytest.fixture
    def url(self):
        return "memory://"


@pytest.fixture
def scanned(scout):
    scout.dossier(facts=[FACT])
    posts = [{"text": QUESTION}, {"text": "I like acme", "platform": "forum"}, {"text": "Lunch"}]
    file = scout.write("posts.jsonl", "\n".join(map(json.dumps, posts)))
    return scout.run("scan", "--from", file)


def test_a_scan_says_once_what_stands_down(scout, scanned):
    assert "2 relevant, 1 with a draft" in scanned.stdout
    [notice] = scanned.stderr.splitlines()
    assert all(name in notice for name in ("memory store", "grading", "inbox", "notify", "paa"))
    assert "digest" not in notice
    assert FACT["text"] in (scout.root / "digests/latest.md").read_text()
    assert not list(scout.root.glob("scout.db*"))


def test_what_was_found_can_be_read(scout, scanned):
    [row] = scout.rows("list", "--status", "surfaced")
    assert (row["text"], row["draft"], row["done"]) == (QUESTION, FACT["text"], False)
    assert [each["text"] for each in scout.rows("list", "--platform", "forum")] == ["I like acme"]
    assert len(scout.rows("list", "--all")) == 3
    for command in (["why", row["id"]], ["digest"], ["export"]):
        assert FACT["text"] in scout.run(*command).stdout


def test_an_answered_post_leaves_the_digest(scout):
    scout.dossier(facts=[FACT], team=["pia"], rivals=["Zenith"])
    scout.scan({"id": "q", "text": QUESTION}, {"text": "No", "author": "pia", "parent_id": "q"})
    assert [row["thread_id"] for row in scout.rows("list", "--all")] == ["q", "q"]
    assert QUESTION not in scout.run("digest").stdout
    assert QUESTION in scout.run("thread", 1).stdout


@pytest.mark.parametrize("line", ["list --search acme", "list --view teach", "done 1", "stats"])
def test_the_rest_says_that_it_needs_sql(scout, scanned, line):
    assert "needs an SQL store" in scout.run(*line.split(), status=2).stderr
