"""tests/packaging installs what this writes, and runs its tests."""

import runpy
import shutil
import tomllib
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

import pytest

KINDS = ["source", "search", "evaluator", "renderer", "store"]
RELEASED = Path(__file__).parents[3] / "promises/released/plugins/0.1.0.zip"


def test_a_name_as_people_type_it_is_tidied(scout, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scout.run("plugins", "new", "scout_My Forum", "--kind", "source")
    project = tomllib.loads((tmp_path / "scout-my-forum/pyproject.toml").read_text())["project"]
    assert project["entry-points"] == {"scout": {"my-forum": "scout_my_forum"}}


@pytest.mark.parametrize("kind", KINDS)
def test_it_writes_python_and_never_overwrites(scout, tmp_path, kind):
    arguments = ["plugins", "new", "class", "--kind", kind, "--output", tmp_path / "plugin"]
    scout.run(*arguments)
    modules = list((tmp_path / "plugin").rglob("*.py"))
    assert len(modules) == 4
    for module in modules:
        compile(module.read_text(), module, "exec")
        module.write_text("mine")
    assert "exists" in scout.run(*arguments, status=1).stderr
    assert {module.read_text() for module in modules} == {"mine"}


@pytest.mark.parametrize(("name", "status"), [("../up", 2), ("9", 2), ("core", 1), ("file", 1)])
def test_a_bad_or_taken_name_is_refused(scout, tmp_path, name, status):
    scout.run("plugins", "new", name, "--kind", "source", "--output", tmp_path / "x", status=status)
    assert not (tmp_path / "x").exists()


@pytest.mark.parametrize("kind", KINDS)
def test_it_can_neither_pin_scout_nor_fetch_a_namesake(scout, tmp_path, kind):
    scout.run("plugins", "new", "mine", "--kind", kind, "--output", tmp_path / "plugin")
    project = tomllib.loads((tmp_path / "plugin/pyproject.toml").read_text())["project"]
    assert set(project["dependencies"]) <= {"attrs"}
    assert "optional-dependencies" not in project


@pytest.fixture
def check_bad_items(scout, monkeypatch):
    """Runs the suite's test of bad items on a plugin's folder, without installing it."""

    def check(folder):
        [package] = (folder / "src").iterdir()
        monkeypatch.syspath_prepend(folder / "src")
        scout.plugins.append(import_module(package.name))
        tests = runpy.run_path(str(folder / f"tests/test_{package.name}.py"))
        suite = tests["TestConformance"]()
        with contextmanager(suite.new_service.__wrapped__)(suite) as new_service:
            service = suite.service.__wrapped__(suite, scout, new_service)
            suite.test_a_bad_item_costs_no_other_post(scout, service)

    return check


@pytest.mark.parametrize("kind", ["source", "search"])
def test_a_new_source_survives_bad_items(scout, tmp_path, check_bad_items, kind):
    scout.run("plugins", "new", f"new-{kind}", "--kind", kind, "--output", tmp_path / "plugin")
    check_bad_items(tmp_path / "plugin")


def test_a_released_source_survives_bad_items(tmp_path, check_bad_items):
    shutil.unpack_archive(RELEASED, tmp_path)
    check_bad_items(tmp_path / "scout-old-source")


@pytest.mark.parametrize(
    ("name", "careless", "complaint"),
    [
        ("raises", "Batch(tuple(map(self._post, items)))", "the source failed"),
        ("drops", "Batch() if (read := {}).skipped else read", "good posts were lost"),
    ],
)
def test_the_suite_fails_a_source_that_loses_a_page(
    scout, tmp_path, check_bad_items, name, careless, complaint
):
    scout.run("plugins", "new", name, "--kind", "source", "--output", tmp_path / "plugin")
    source = tmp_path / f"plugin/src/scout_{name}/_source.py"
    careful = f'read_items(items, self._post, noun="{name} post")'
    source.write_text(source.read_text().replace(careful, careless.format(careful)))
    with pytest.raises(AssertionError, match=complaint):
        check_bad_items(tmp_path / "plugin")
