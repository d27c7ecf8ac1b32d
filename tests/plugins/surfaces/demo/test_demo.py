import json
from urllib.parse import urlsplit

import click
import pytest

from scout_core import Component, hookimpl, kinds
from scout_core._cli.shell import Shell
from scout_core._registry import Registry
from scout_core.testing import Plugin

OUTCOMES = {
    "ada-builds.example": ["surfaced"],
    "dev-on-call.example": ["surfaced"],
    "fern-ships.example": ["gate_blocked", "surfaced"],
    "gus-offline.example": ["abstained"],
    "nora-cooks.example": [],
    "quinn-birds.example": [],
    "sam-recruits.example": [],
}


@pytest.fixture(autouse=True)
def _empty_folder(scout):
    (scout.root / "scout.yaml").unlink()


def outcomes(scout):
    rows = scout.rows("list")
    return {name: sorted(r["status"] for r in rows if r["author"] == name) for name in OUTCOMES}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_offline_it_shows_each_outcome_and_needs_no_model(scout):
    scout.without = ["scout-embedding"]
    printed = scout.run("demo", "--offline").stdout
    assert str(scout.root / "digests/latest.html") in printed
    assert "written for it" in printed
    assert outcomes(scout) == OUTCOMES
    digest = (scout.root / "digests/latest.md").read_text("utf-8")
    for shown in (
        "written for it",
        "In reply to",
        "2 more times",
        "reply to the team",
        "rival: Cellar",
        "To import a CSV file into a table",
    ):
        assert shown in digest
    assert scout.scan("Is PantryDB any good?")["relevant"] == 1


@pytest.mark.model
def test_by_default_it_also_finds_what_keywords_miss(scout):
    scout.run("demo")
    assert outcomes(scout) == OUTCOMES
    assert {"lena-mobile.example", "milo-ops.example"} <= {r["author"] for r in scout.rows("list")}


def test_without_a_model_it_points_to_offline_which_then_sticks(scout):
    scout.without = ["scout-embedding"]
    assert "demo --offline" in scout.run("demo", status=2).stderr
    scout.run("demo", "--offline")
    assert scout.open().config.relevance == "keywords"


def test_a_second_run_adds_nothing_and_keeps_edits(scout):
    scout.run("demo", "--offline")
    before = scout.rows("list", "--all")
    config = scout.write("scout.yaml", "relevance: keywords # mine\n")
    scout.clock.advance(days=1)
    assert "0 new" in scout.run("demo", "--offline").stdout
    assert scout.rows("list", "--all") == before
    assert "mine" in config.read_text()


@pytest.mark.parametrize("began_as_demo", [False, True])
def test_it_leaves_a_real_workspace_alone(scout, began_as_demo):
    if began_as_demo:
        scout.run("demo", "--offline")
    scout.dossier("mine")
    before = contents(scout.root)
    assert "left it alone" in scout.run("demo", "--offline", status=1).stderr
    assert contents(scout.root) == before


def test_it_makes_its_own_folder_unless_given_one(scout, monkeypatch):
    monkeypatch.chdir(scout.root)
    assert Shell(Registry()).main(["demo", "--offline"], standalone_mode=False) == 0
    assert [path.name for path in scout.root.iterdir()] == ["scout-demo"]


def test_plugins_add_their_files_and_the_web_ui_comes_last(scout):
    class Web(Plugin):
        @hookimpl
        def scout_init(self, workspace):
            (workspace.root / "added").touch()

    scout.without = ["scout-web"]
    assert " web" not in scout.run("demo", "--offline").stdout
    scout.plugins = [Web(Component(kinds.COMMAND, "web", "1", click.Command("web")))]
    assert scout.run("demo", "--offline").stdout.endswith(" web\n")
    assert (scout.root / "added").exists()


def test_every_author_and_link_is_an_example(scout):
    scout.run("demo", "--offline")
    lines = (scout.root / "demo-posts.jsonl").read_text("utf-8").splitlines()
    posts = list(map(json.loads, lines))
    assert {urlsplit(post["url"]).hostname for post in posts} == {"example.com"}
    assert {post["author"].split(".")[1] for post in posts} == {"example"}
