"""Adds what is public today to the listing that a test holds every later release to.

The listing only grows: running this never removes a name.
"""

import ast
import inspect
from collections.abc import Iterator
from importlib import import_module
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import attrs
import click

from scout_core import Kind, Workspace
from scout_core._components import resolve
from scout_core._config import Config
from scout_web._app import create_app
from tools.cli_reference import commands

ROOT = Path(__file__).resolve().parent.parent
LISTING = ROOT / "tests/promises/public_surface.txt"

type Surface = dict[str, list[str]]
"""Each public thing, with its parts: a function's arguments, a command's flags, and so on."""
type Entries = Iterator[tuple[str, list[str]]]


def current() -> Surface:
    with TemporaryDirectory() as folder, Workspace(Path(folder)) as workspace:
        workspace.create()
        offered = (each(workspace) for each in (_plugins, _settings, _routes))
        return dict(chain(_names(), _commands(), *offered))


def listed() -> Surface:
    lines = LISTING.read_text(encoding="utf-8").splitlines()
    return {subject: parts.split() for subject, _, parts in (s.partition(" |") for s in lines)}


def lacking(surface: Surface, wanted: Surface) -> list[str]:
    """What `wanted` has and `surface` does not."""
    gone = [subject for subject in wanted if subject not in surface]
    return gone + [
        f"{subject} | {part}"
        for subject, parts in wanted.items()
        for part in parts
        if part not in surface.get(subject, parts)
    ]


def _names() -> Entries:
    packages = [path.parent.name for path in ROOT.glob("plugins/*/*/src/*/__init__.py")]
    packages.remove("scout_sentence_transformers")  # It is seldom installed, and exports nothing.
    apis = [f"{package}.api" for package in packages if find_spec(f"{package}.api")]
    for module in map(import_module, ["scout_core", "scout_core.testing", *packages, *apis]):
        for name in getattr(module, "__all__", ()):
            yield from _described(f"name {module.__name__}.{name}", getattr(module, name))


def _described(subject: str, value: Any) -> Entries:
    if inspect.ismodule(value):
        yield subject, [name for name, each in vars(value).items() if isinstance(each, Kind)]
    elif inspect.isfunction(value):
        yield subject, _arguments(value)
    elif inspect.isclass(value):
        members = {
            name: member
            for base in reversed(value.__mro__)
            if base.__module__.startswith("scout_")
            for name, member in vars(base).items()
            if not name.startswith(("_", "test_"))
        }
        made_with = _arguments(value.__init__) if inspect.isfunction(value.__init__) else []
        methods = {name: each for name, each in members.items() if inspect.isfunction(each)}
        attributes = dict.fromkeys([*members, *_attributes(value)])
        yield subject, made_with + [f".{name}" for name in attributes if name not in methods]
        yield from ((f"{subject}.{name}", _arguments(each)) for name, each in methods.items())
    else:
        yield subject, []


def _attributes(cls: type) -> list[str]:
    """Those that only an instance has, since the class just annotates or assigns them."""
    names = set[str]()
    for base in cls.__mro__:
        if base.__module__.startswith("scout_"):
            names.update(inspect.get_annotations(base))
            for node in ast.walk(ast.parse(inspect.getsource(base))):
                match node:
                    case ast.Attribute(ast.Name("self"), name, ast.Store()):
                        names.add(name)
    return sorted(name for name in names if not name.startswith("_"))


def _arguments(function: Any) -> list[str]:
    """A positional argument is listed with its place, since moving it breaks a caller."""
    parameters = [
        each
        for each in inspect.signature(function).parameters.values()
        if each.name != "self" and each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]
    return [
        each.name if each.kind is each.KEYWORD_ONLY else f"{place}:{each.name}"
        for place, each in enumerate(parameters)
    ]


def _commands() -> Entries:
    for context in commands():
        options = [each for each in context.command.params if isinstance(each, click.Option)]
        flags = [flag for each in options for flag in each.opts + each.secondary_opts]
        yield f"command {context.command_path}", flags


def _plugins(workspace: Workspace) -> Entries:
    for name, hook in vars(workspace.hooks).items():
        if hook.spec:
            yield f"hook {name}", list(hook.spec.argnames)
    for component, _ in workspace.registry.offers():
        if component.kind.name != "command":
            keys = _keys(resolve(component.settings)) if component.settings else []
            yield f"component {component.kind.name}/{component.name}", keys


def _settings(workspace: Workspace) -> Entries:
    yield "settings", _keys(Config)
    for claimed in workspace.hooks.scout_sections():
        yield from ((f"settings {key}", _keys(resolve(cls))) for key, cls in claimed.items())


def _keys(cls: Any) -> list[str]:
    return list(attrs.fields_dict(cls)) if attrs.has(cls) else []


def _routes(workspace: Workspace) -> Entries:
    """Programs use the API, the plain answers and the links that Scout sends out. The rest are
    pages with their forms and files, which may change unless a release has listed them."""
    hooks: Any = workspace.hooks
    plain = {route.path for route in chain(*hooks.scout_web_routes(workspace=workspace))}
    released = listed()
    for rule in create_app(workspace).url_map.iter_rules():
        is_offered = rule.rule in plain or rule.rule.startswith(("/api/", "/posts/"))
        for method in set(rule.methods or ()) - {"HEAD", "OPTIONS"}:
            if (subject := f"route {method} {rule.rule}") in released or is_offered:
                yield subject, []


if __name__ == "__main__":
    merged = listed()
    for subject, parts in current().items():
        merged[subject] = list(dict.fromkeys(merged.get(subject, []) + parts))
    rows = [" | ".join(filter(None, [key, " ".join(merged[key])])) for key in sorted(merged)]
    LISTING.write_text("\n".join(rows) + "\n", encoding="utf-8")
