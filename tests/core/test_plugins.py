"""The registry, and the shell that is built from it."""

import subprocess
import sys
from importlib.metadata import distributions

import click
import pytest

from scout_core import Component, Judgment, hookimpl, kinds
from scout_core._catalog import where_to_get
from scout_core.testing import Plugin
from tests.core.stubs import Stub

PLUGINS = [each.name for each in distributions() if each.name.startswith("scout-")]
PLUGINS.remove("scout-core")


def install(folder, name, source):
    """Lay a distribution out as an installer would."""
    (folder / f"{name}.py").write_text(source)
    metadata = folder / f"{name}-1.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text(f"Name: {name}\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text(f"[scout]\n{name} = {name}\n")


@pytest.mark.sqlite
def test_the_core_alone_starts_and_names_the_plugin_that_is_lacking(scout):
    scout.without += PLUGINS
    scout.dossier()
    assert "scan" in scout.run("--help").stdout
    assert "scout-digest" in scout.run("digest", status=2).stderr
    assert "scout-scaffold" in scout.run("plugins", "new", status=2).stderr
    assert "scout-keywords" in scout.run("scan", status=2).stderr
    assert "scout-store-sqlite" in scout.run("list", status=2).stderr


def test_the_catalog_knows_where_everything_that_a_user_names_comes_from(scout):
    named = {"command", "drafter", "evaluator", "matcher", "source", "store"}
    unknown = [
        f"{row['kind']}/{row['name']}"
        for row in scout.rows("plugins", "list")
        if row["kind"] in named and row["distribution"] != "scout-core"
        if not any(
            f"{row['distribution']} " in where_to_get(row["kind"], name)
            for name in (row["name"], row["name"].split()[0])
        )
    ]
    assert unknown == [], "run tools/catalog.py"


@pytest.mark.parametrize(
    ("name", "source", "cause"),
    [
        ("unimportable", "import no_such_library", "no_such_library"),
        (
            "misspelt",
            "from scout_core import hookimpl\n@hookimpl\ndef scout_componets(): ...",
            "scout_componets",
        ),
        (
            "mistaken",
            "from scout_core import hookimpl\n@hookimpl\ndef scout_after_scan(scam): ...",
            "scam",
        ),
    ],
)
def test_a_broken_plugin_is_reported_and_the_rest_work(
    scout, tmp_path, monkeypatch, name, source, cause
):
    install(tmp_path, name, source)
    monkeypatch.syspath_prepend(tmp_path)
    scout.dossier()
    result = scout.run("scan", "--from", "-", input='{"text": "acme"}')
    assert cause in result.stderr
    assert "1 relevant" in result.stdout


def test_rivals_for_one_name_are_an_error_until_the_config_chooses(scout):
    scout.plugins.append(Stub(kinds.JUDGE, lambda case: Judgment(1, True), "keywords"))
    scout.dossier()
    assert "scout-keywords and Stub both offer" in scout.run("scan", status=2).stderr
    scout.configure(choose={"evaluator/keywords": "Stub"})
    assert scout.scan("no keyword here")["relevant"] == 1


def test_an_evaluator_must_declare_its_profile():
    with pytest.raises(TypeError, match="declares no profile"):
        Component(kinds.GATE, "gate", "1", "module:factory")


def test_plugins_list_gives_identities(scout):
    [row] = [
        r for r in scout.rows("plugins", "list", "--kind", "gate") if r["name"] == "author_rate"
    ]
    assert (row["kind"], row["distribution"]) == ("evaluator", "scout-gates")
    assert len(row["profile"]) == 7


def test_a_plugin_extends_a_copy_of_a_command(scout):
    class Loud:
        @hookimpl
        def scout_extend_command(self, name, command):
            if name == "project check":
                click.option("--loud", is_flag=True, expose_value=False)(command)

    scout.plugins.append(Loud())
    scout.run("project", "check", "--loud")
    scout.plugins.clear()
    scout.run("project", "check", "--loud", status=2)


def test_a_bug_shows_a_traceback_only_with_debug(scout):
    broken = click.Command("broken", callback=lambda: 1 / 0)
    scout.plugins.append(Plugin(Component(kinds.COMMAND, "broken", "1", broken)))
    assert "--debug" in scout.run("broken", status=1).stderr
    with pytest.raises(ZeroDivisionError):
        scout.run("--debug", "broken")


def test_help_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "scout_core", "--help"]
    timings = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.split("|")[-1].strip().split(".")[0] for line in timings.splitlines()}
    assert "click" in imported
    assert imported.isdisjoint(["attr", "httpx", "jinja2", "numpy", "peewee", "rich", "yaml"])
