"""Rewrites the map in docs/integrator/architecture.md. A test fails when it is out of date."""

import re
from collections import defaultdict
from collections.abc import Iterator

from scout_core import kinds
from scout_core._registry import Registry
from tools.layout import ROOT, Plugin, plugins, rules

PAGE = ROOT / "docs/integrator/architecture.md"
GENERATED = re.compile(r"(?s)(?<=<!-- map -->\n).*(?=<!-- end of map -->)")

PLUGINS, GROUPS = plugins(), rules()["groups"]


def render() -> str:
    commands = defaultdict(set)
    for component, distribution in Registry().offers():
        if component.kind == kinds.COMMAND:
            commands[distribution].add(component.name)
    lines = [*_picture(), "", "| Plugin | Does | Commands | Needs |", "|---|---|---|---|"]
    for group in GROUPS:
        for plugin in _members(group):
            own = commands[plugin.distribution]
            # A group's own commands come with the group.
            shown = sorted(name for name in own if name.rpartition(" ")[0] not in own)
            cells = [
                f"[{plugin.place}](../../plugins/{plugin.place})",
                plugin.description,
                ", ".join(f"`{name}`" for name in shown),
                ", ".join(each.folder.name for each in _needs(plugin)),
            ]
            lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines) + "\n"


def _members(group: str) -> list[Plugin]:
    return [plugin for plugin in PLUGINS.values() if plugin.group == group]


def _needs(plugin: Plugin) -> list[Plugin]:
    return [PLUGINS[name] for name in plugin.requires if name in PLUGINS]


def _picture() -> Iterator[str]:
    layers = {**GROUPS, "core": "Records, hooks, the scan and the command line"}
    left, right = max(map(len, layers)), max(map(len, layers.values()))
    rule = "─" * (left + right + 4)
    yield from ("```", f"┌{rule}┐")
    for place, (name, job) in enumerate(layers.items()):
        if name == "core":
            yield f"├{rule}┤"
        arrow = " may use" if place == 0 else "   ▼" if name == "core" else "   │"
        yield f"│ {name:<{left}}  {job:<{right}} │{arrow}"
    yield from (f"└{rule}┘", "```")


if __name__ == "__main__":
    text = PAGE.read_text(encoding="utf-8")
    PAGE.write_text(GENERATED.sub(lambda _: render(), text), encoding="utf-8")
