"""Scout refuses to go on without a plugin that was keeping a guarantee."""

import json
import shutil
from datetime import timedelta

import pytest

from tests.plugins.autonomy.paa.world import INBOUND, QUESTION, paa, prepare
from tests.plugins.models.llm.standin import StandIn
from tests.promises.released_workspace import RELEASED
from tests.stores import dump, sql, stored_bytes

PAA = ["scout-paa", "scout-paa-records", "scout-phase1", "scout-evidence", "scout-canonical"]


def try_scan(scout, status):
    file = scout.write("more.jsonl", json.dumps({"text": QUESTION}))
    return scout.run("scan", "--from", file, status=status)


def test_a_scan_needs_paa_while_it_governs_and_only_then(scout):
    prepare(scout)
    installed = scout.without
    paa(scout, "activate", INBOUND)
    scout.without = installed + PAA
    assert "governed by scout-paa" in try_scan(scout, status=2).stderr
    assert "scout-paa" in scout.run("rescore", status=2).stderr
    assert scout.rows("list", "--all") == []

    scout.without = installed
    paa(scout, "deactivate", INBOUND)
    scout.without = installed + PAA
    assert "1 with a draft" in try_scan(scout, status=0).stdout


@pytest.fixture
def judged_by_a_model(scout):
    with StandIn() as server:
        server.relevance = lambda asked: {
            "reason": "It says zqsentinel.",
            "relevant": True,
            "confidence": "high",
        }
        scout.configure(relevance="llm", model=server.settings())
        scout.dossier()
        scout.scan({"text": "acme zqsentinel", "author": "ada"})
    scout.configure()


def test_erasure_needs_each_plugin_that_holds_text(scout, judged_by_a_model):
    assert "zqsentinel" in repr(dump(scout)["model_answers"])
    scout.without = ["scout-llm"]
    refused = scout.run("forget", "--author", "ada", status=2)
    assert ("scout-llm" in refused.stderr, refused.stdout) == (True, "")
    assert [row["author"] for row in scout.rows("list")] == ["ada"]

    scout.without = []
    scout.run("forget", "--author", "ada")
    assert b"zqsentinel" not in stored_bytes(scout)


def test_a_plugin_that_holds_no_text_may_go(scout):
    scout.dossier()
    scout.scan({"text": "acme", "author": "ada"})
    scout.without = ["scout-llm"]
    assert "Erased 1 post" in scout.run("forget", "--author", "ada").stdout


def test_retention_waits_for_the_plugin_and_the_scan_goes_on(scout, judged_by_a_model):
    sql(scout, "UPDATE posts SET kept = ?", False)
    scout.clock.now += timedelta(days=91)
    scout.without = ["scout-llm"]
    assert "scout-llm" in try_scan(scout, status=0).stderr
    assert "ada" in [row["author"] for row in scout.rows("list")]


@pytest.mark.sqlite
def test_a_released_workspace_is_protected_before_its_plugins_ever_open_it(scout):
    shutil.unpack_archive(RELEASED / "0.1.0.zip", scout.root)
    scout.configure()
    scout.without = PAA
    assert "governed by scout-paa" in try_scan(scout, status=2).stderr
    authors = [f"--author={row['author']}" for row in scout.rows("list", "--all")]
    assert "scout-canonical and scout-phase1" in scout.run("forget", *authors, status=2).stderr
