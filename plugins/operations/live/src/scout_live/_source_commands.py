"""`scout source`."""

import os
import re
from collections.abc import Collection, Sequence
from itertools import count
from pkgutil import resolve_name
from typing import Any, get_origin

import attrs
import click

from scout_core import (
    ConfigError,
    ScoutError,
    SourceSettings,
    Workspace,
    json_option,
    kinds,
    pass_workspace,
    say,
    say_json,
    structure,
    unstructure,
)
from scout_editor.api import config_revision, edit_config

from ._health import source_health

_HELP = {
    "name": "Its cursor and health are kept under this name.",
    "url": "Its address.",
    "projects": "A project that it serves, if not all.",
    "prefilter": "Keep only the posts that have a keyword.",
    "interval_seconds": "The pause between reads, under `watch`.",
    "look_back_days": "How far back its first read goes.",
}


@click.group()
def source() -> None:
    """Add and list sources."""


class _OneForEachSource(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        workspace: Workspace = ctx.obj
        return workspace.registry.names(kinds.SOURCE)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _command_for(ctx.obj, cmd_name) if ctx.obj else None


@click.group(cls=_OneForEachSource, subcommand_metavar="PLUGIN [OPTIONS] [KEY=VALUE]...")
def add() -> None:
    """Add a source to scout.yaml, leaving the rest of the file as it is.

    `source add PLUGIN --help` lists a plugin's settings. Give each as an option or as KEY=VALUE.
    An address by itself is the `url`.
    """


@click.command()
@json_option
@pass_workspace
def list_(workspace: Workspace, as_json: bool) -> None:
    """List the sources, and how each did when it was last read. `doctor` tries them afresh."""
    workspace.require()
    for health in source_health(workspace):
        if as_json:
            say_json(health.row())
        else:
            say(f"{health.condition:<8} {health.name} {health.summary}")
            for gap in health.gaps:
                say(f"{'':<8} It has a gap: {gap}")
    if not as_json and not workspace.config.sources:
        say(f"There is no source yet. Add one with `{workspace.command} source add`.")


def _command_for(workspace: Workspace, plugin: str) -> click.Command:
    component = workspace.find(kinds.SOURCE, plugin)
    named = component.settings or SourceSettings
    cls: Any = resolve_name(named) if isinstance(named, str) else named
    fields = attrs.fields_dict(attrs.resolve_types(cls))

    def run(pairs: Sequence[str], /, **options: Any) -> None:
        entry = {"plugin": plugin} | {k: v for k, v in options.items() if v not in (None, ())}
        for pair in pairs:
            is_address = re.match(r"\w+://", pair)
            key, equals, value = ("url", "=", pair) if is_address else pair.partition("=")
            key = key.strip().lower().replace("-", "_")
            if not equals or not key.isidentifier() or key == "plugin":
                raise click.UsageError("give each setting as KEY=VALUE, such as name=forum")
            entry[key] = (*entry.get(key, ()), value) if _is_list(fields.get(key)) else value
        for key in (key for key in entry if _is_list(fields.get(key))):
            entry[key] = [item for each in entry[key] for item in _items(each)]
        _add(workspace, structure(entry, cls, f"source add {plugin}"))

    options = [_option(field) for name, field in fields.items() if name != "plugin"]
    return click.Command(
        plugin,
        params=[click.Argument(["_pairs"], nargs=-1, metavar="[KEY=VALUE]..."), *options],
        callback=lambda _pairs, **given: run(_pairs, **given),
        help=component.summary,
        short_help=component.summary,
    )


def _items(text: str) -> list[str]:
    """`a,b` and `[a, b]` are both two items."""
    return [item.strip() for item in text.strip("[]").split(",")]


def _is_list(field: Any) -> bool:
    return field is not None and get_origin(field.type) is tuple


def _option(field: Any) -> click.Option:
    flag = field.name.replace("_", "-")
    notes = [field.metadata.get("help") or _HELP.get(field.name, "")]
    if _is_list(field):
        notes.append("Repeat for more.")
    if field.default is attrs.NOTHING:
        notes.append("[required]")
    elif isinstance(field.default, str | int | float) and field.default != "":
        notes.append(
            f"[default: {str(field.default).lower() if field.type is bool else field.default}]"
        )
    help = " ".join(notes).strip()
    if field.type is bool:
        return click.Option([f"--{flag}/--no-{flag}"], default=None, help=help)
    metavar = "N" if field.type in (int, float) else "TEXT"
    return click.Option([f"--{flag}"], multiple=_is_list(field), metavar=metavar, help=help)


def _add(workspace: Workspace, settings: SourceSettings) -> None:
    workspace.require()
    seen, before = config_revision(workspace), workspace.config
    for other in before.sources:
        if other.name == settings.name or attrs.evolve(other, name="") == settings:
            raise ScoutError(f"scout.yaml already has the source {other.name}; edit it there")
    if unknown := settings.projects and set(settings.projects) - set(workspace.dossiers()):
        raise ConfigError(f"source add: projects: no dossier for {min(unknown)!r}")
    variables = _variables(settings)
    if not settings.name:
        default = attrs.evolve(before, sources=(settings,)).sources[0].name
        settings = attrs.evolve(settings, name=_numbered(default, {s.name for s in before.sources}))
    workspace.build(kinds.SOURCE, settings.plugin, settings)
    entry = {"plugin": settings.plugin} | unstructure(settings)
    edit_config(
        workspace, lambda given: given.setdefault("sources", []).append(entry), revision=seen
    )
    name = attrs.evolve(before, sources=(*before.sources, settings)).sources[-1].name
    say(f"Added the source {name} to {workspace.root / 'scout.yaml'}.")
    for variable in (each for each in variables if not os.environ.get(each)):
        say(f"It needs the environment variable {variable}, which is not set here.")
    say(
        f"Next: `{workspace.command} scan` reads it once, and `{workspace.command} watch` for ever."
    )


def _variables(settings: SourceSettings) -> list[str]:
    """Those that hold the source's secrets. A secret given in place of one is not repeated."""
    named = {k: str(v) for k, v in attrs.asdict(settings).items() if k.endswith("_env") and v}
    for key, variable in named.items():
        # Many secrets, such as `sk_live_4eC39Hq`, would be valid names too.
        if not (re.fullmatch(r"[A-Z_][A-Z0-9_]*", variable) or variable in os.environ):
            raise ConfigError(
                f"source add: {key} is the name of an environment variable, and not the secret. "
                "Give one that is set here, or is in capitals"
            )
    return list(named.values())


def _numbered(default: str, taken: Collection[str]) -> str:
    """Empty if the default name will do. Two that share it are both renamed, and lose cursors."""
    if not any(f"{name}-".startswith(f"{default}-") for name in taken):
        return ""
    return next(name for number in count(2) if (name := f"{default}-{number}") not in taken)
