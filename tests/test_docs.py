"""The docs, checked against the code."""

import re
import subprocess
import sys
from inspect import signature
from pathlib import Path

import attrs
import pytest

from scout_core import Dossier, SourceSettings, Workspace
from scout_core._config import Config
from scout_core._hooks import Hooks

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def anchors(path):
    headings = re.findall(r"(?m)^#+ (.+)", path.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_command_reference_is_current():
    # In a new process, since a command keeps the help option of the first context that it met.
    line = [sys.executable, "-c", "from tools.cli_reference import render; print(render(), end='')"]
    rendered = subprocess.check_output(line, cwd=ROOT, encoding="utf-8")
    assert page("cli.md") == rendered, "run tools/cli_reference.py"


@pytest.mark.parametrize("hook", [name for name in vars(Hooks) if name.startswith("scout_")])
def test_every_hook_is_documented_with_its_arguments(hook):
    arguments = list(signature(getattr(Hooks, hook)).parameters)[1:]
    assert f"`{hook}({', '.join(arguments)})`" in page("architecture.md")


@pytest.mark.parametrize(
    ("record", "name"),
    [(Config, "configuration.md"), (SourceSettings, "configuration.md"), (Dossier, "dossiers.md")],
)
def test_every_key_is_documented(record, name):
    assert [key for key in attrs.fields_dict(record) if f"`{key}`" not in page(name)] == []


def test_every_plugins_section_is_listed(tmp_path):
    sections = [key for claimed in Workspace(tmp_path).hooks.scout_sections() for key in claimed]
    assert [key for key in sections if f"`{key}`" not in page("configuration.md")] == []


def test_the_example_dossier_is_valid(scout):
    scout.write("dossiers/a.yaml", re.search(r"(?s)```yaml\n(.*?)```", page("dossiers.md"))[1])
    assert "ok (4 keywords, 1 fact" in scout.run("project", "check").stdout


@pytest.mark.parametrize("path", PAGES, ids=lambda path: str(path.relative_to(ROOT)))
def test_links_lead_somewhere(path):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", path.read_text(encoding="utf-8"))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = path.parent / file if file else path
        assert target.exists()
        assert not anchor or target.suffix != ".md" or anchor in anchors(target)


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [each.name for each in PAGES[1:] if str(each.relative_to(ROOT)) not in readme] == []
