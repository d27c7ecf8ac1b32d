"""tests/packaging installs what this writes, and runs its tests."""

import tomllib

import pytest


def test_a_name_as_people_type_it_is_tidied(scout, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scout.run("plugins", "new", "scout_My Forum", "--kind", "source")
    project = tomllib.loads((tmp_path / "scout-my-forum/pyproject.toml").read_text())["project"]
    assert project["entry-points"] == {"scout": {"my-forum": "scout_my_forum"}}


@pytest.mark.parametrize("kind", ["source", "evaluator", "renderer", "store"])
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
