"""`scout plugins new`."""

import re
import shlex
import sys
from importlib.metadata import distributions
from importlib.resources import files
from pathlib import Path
from string import Template

import click

from scout_core import ConfigError, ScoutError, Workspace, pass_workspace, say

_PARTS_USED = {
    "source": ["scout-core", "scout-http"],
    "search": ["scout-core", "scout-http"],
    "evaluator": ["scout-core"],
    "renderer": ["scout-core", "scout-digest"],
    "store": ["scout-core", "scout-store-sql", "scout-store-sqlite"],
}
_USAGE = {
    "source": "scout source add {name}",
    "evaluator": "scout scan --evaluator {name}",
    "renderer": "scout digest --format {name}",
    "store": "echo 'store: {name}:///scout.db' >> scout.yaml",
}
_PLACES = {
    "common/pyproject.toml": "pyproject.toml",
    "common/README.md": "README.md",
    "common/conftest.py": "conftest.py",
    "{kind}/init.py": "src/{package}/__init__.py",
    "{template}/work.py": "src/{package}/_{kind}.py",
    "{template}/test.py": "tests/test_{package}.py",
}


@click.command()
@click.argument("name")
@click.option(
    "--kind",
    "template",
    required=True,
    type=click.Choice(list(_PARTS_USED)),
    help="What it adds. A source reads a feed of changes, and a search asks for each keyword.",
)
@click.option(
    "--output",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="The plugin's own folder. [default: scout-NAME]",
)
@pass_workspace
def new(workspace: Workspace, name: str, template: str, output: Path | None) -> None:
    """Write an installable plugin, scout-NAME, with tests that pass."""
    name = re.sub(r"[\s_]+", "-", name.strip().lower()).removeprefix("scout-")
    kind = "source" if template == "search" else template
    _check_name(workspace, name, kind)
    folder = output or Path(f"scout-{name}")
    written = {folder / place: text for place, text in _render(name, kind, template).items()}
    if taken := [path for path in written if path.exists()]:
        raise ScoutError(f"{taken[0]} exists; name another folder with --output")
    for path, text in written.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    where = shlex.quote(str(folder.absolute()))
    say(f"Wrote the {kind} {name!r} to {folder}. Install it beside Scout, test it and use it:")
    say(f"  uv pip install --python {shlex.quote(sys.executable)} -e {where}")
    say(f"  pytest {where}")
    say(f"  {_USAGE[kind].format(name=name)}")


def _check_name(workspace: Workspace, name: str, kind: str) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", name):
        raise ConfigError(f"{name!r} cannot name a plugin; use a-z, digits and '-', as in my-forum")
    offered = {(each.kind.name, each.name) for each, _ in workspace.registry.offers()}
    if (kind, name) in offered or any(distributions(name=f"scout-{name}")):
        raise ScoutError(f"an installed plugin already has the name {name!r}; choose another")


def _render(name: str, kind: str, template: str) -> dict[str, str]:
    """The text of each file, by its place in the plugin's folder."""
    words = {
        "name": name,
        "kind": kind,
        "package": f"scout_{name.replace('-', '_')}",
        "Name": name.title().replace("-", ""),
        "template": template,
        "parts": ", ".join(_PARTS_USED[template]),
        "dependencies": '"attrs"' if kind == "source" else "",
        "usage": _USAGE[kind].format(name=name),
    }
    templates = files("scout_scaffold") / "templates"
    return {
        place.format(**words): Template(
            templates.joinpath(f"{source.format(**words)}.in").read_text(encoding="utf-8")
        ).substitute(words)
        for source, place in _PLACES.items()
    }
