"""The docs, checked against the code."""

import re
import subprocess
import sys
from importlib import import_module
from inspect import signature
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType

import attrs
import click
import pytest

from scout_core import Dossier, SourceSettings, Workspace
from scout_core._config import Config
from scout_core._hooks import Hooks
from tools import cli_reference, plugin_map

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def page(name):
    [path] = (ROOT / "docs").rglob(name)
    return path.read_text(encoding="utf-8")


def anchors(path):
    headings = re.findall(r"(?m)^#+ (.+)", path.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_command_reference_is_current():
    # In a new process, since a command keeps the help option of the first context that it met.
    line = [sys.executable, "-c", "from tools.cli_reference import render; print(render(), end='')"]
    rendered = subprocess.check_output(line, cwd=ROOT, encoding="utf-8")
    assert page("cli.md") == rendered, "run tools/cli_reference.py"


def test_the_map_of_plugins_is_current():
    shown = plugin_map.GENERATED.search(page("architecture.md"))[0]
    assert shown == plugin_map.render(), "run `python -m tools.plugin_map`"


@pytest.mark.parametrize("hook", [name for name in vars(Hooks) if name.startswith("scout_")])
def test_every_hook_is_documented_with_its_arguments(hook):
    arguments = list(signature(getattr(Hooks, hook)).parameters)[1:]
    assert f"`{hook}({', '.join(arguments)})`" in page("architecture.md")


def test_every_plugins_hook_is_documented_with_its_arguments(tmp_path):
    manual = page("extending.md") + page("web-api.md")
    calls = [
        f"`{name}({', '.join(list(signature(hook).parameters)[1:])})`"
        for hooks in Workspace(tmp_path).hooks.scout_hookspecs()
        for name, hook in vars(hooks).items()
        if name.startswith("scout_")
    ]
    assert calls
    assert [call for call in calls if call not in manual] == []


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


def test_the_example_plugins_read_a_format_and_give_a_label(scout):
    for code in re.findall(r"(?s)```python\n(.*?)```", page("extending.md")):
        scout.plugins.append(plugin := ModuleType(f"example{len(scout.plugins)}"))
        exec(code, vars(plugin))
    scout.dossier("acme")
    scout.scan({"key": "1", "chirp": "Where is my acme invoice?"})
    [row] = scout.rows("list", "--label", "topic=billing")
    assert row["platform"] == "chirp"


def test_the_functions_that_plugins_are_said_to_offer_are_public():
    table = page("extending.md").partition("## Functions")[2].partition("## Kinds")[0]
    rows = re.findall(r"(?m)^\| ((?:`\w+`(?:, )?)+) \| (.+)", table)
    assert rows
    for plugins, uses in rows:
        modules = [import_module(f"scout_{name}.api") for name in re.findall(r"\w+", plugins)]
        named = set(re.findall(r"`(\w+)[`(.]", uses)) - {"workspace"}
        assert named <= {name for module in modules for name in module.__all__}


def test_the_python_names_that_pages_give_in_full_exist():
    manual = "\n".join(path.read_text(encoding="utf-8") for path in PAGES)
    names = set(re.findall(r"`(scout_[a-z_]+(?:\.\w+)+)`", manual))
    assert names
    for name in names:
        resolve_name(name)


def commands_in(path):
    """The words of each `scout` command that a page shows, as code or in a sentence."""
    text = path.read_text(encoding="utf-8").replace("\\\n", " ")
    blocks = "\n".join(re.findall(r"(?s)```(?:sh|console)\n(.*?)```", text))
    spans = re.findall(r"`([^`]+)`", re.sub(r"(?s)```.*?```", "", text))
    for line in [*blocks.splitlines(), *(" ".join(span.split()) for span in spans)]:
        if found := re.search(r"(?:^|\| |\./run |\$ )scout ([^#|]+)", line.strip()):
            yield found[1].split()


def test_every_command_and_option_that_a_page_shows_exists():
    known = {each.command_path: each.command for each in cli_reference.commands()}
    unknown = []
    for words in [words for path in PAGES for words in commands_in(path)]:
        name = "scout"
        while words and f"{name} {words[0]}" in known:
            name = f"{name} {words.pop(0)}"
        if isinstance(known[name], click.Group) and words and re.match("[a-z]", words[0]):
            unknown.append(f"{name} {words[0]}")
        params = known["scout"].params + known[name].params
        options = {"--help", *(each for p in params for each in p.opts + p.secondary_opts)}
        if words[:1] != ["-C"]:
            unknown += [f"{name} {w}" for w in words if w.startswith("--") and w not in options]
    assert unknown == []


def test_an_operator_reads_at_most_6000_words_before_the_reference():
    pages = [PAGES[0], *(ROOT / "docs/operator").iterdir()]
    assert sum(len(each.read_text(encoding="utf-8").split()) for each in pages) <= 6000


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
