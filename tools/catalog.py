"""Rewrites the core's table of which plugin supplies what. A test fails when it is out of date."""

import json
import re
from collections import defaultdict
from pathlib import Path
from textwrap import fill

from scout_core import _catalog
from scout_core._registry import Registry
from tools.layout import plugins

NAMED_BY_USERS = {"command", "drafter", "evaluator", "matcher", "model", "source", "store"}


def supplied() -> dict[str, list[str]]:
    names, known = defaultdict(set), plugins()
    for component, distribution in Registry().offers():
        if component.kind.name in NAMED_BY_USERS and distribution != "scout-core":
            names[known[distribution].place].add(f"{component.kind.name}/{component.name}")
    # A group's own commands come with the group.
    return {
        plugin: sorted(name for name in own if name.partition(" ")[0] not in own - {name})
        for plugin, own in sorted(names.items())
    }


def render() -> str:
    rows = [
        fill(
            f'"{plugin}": {json.dumps([name.replace(" ", "~") for name in names])},',
            width=100,
            initial_indent=" " * 4,
            subsequent_indent=" " * 8,
            break_on_hyphens=False,
        ).replace("~", " ")
        for plugin, names in supplied().items()
    ]
    return "\n".join(["_PLUGINS = {", *rows, "}"])


if __name__ == "__main__":
    path = Path(_catalog.__file__)
    source = path.read_text(encoding="utf-8")
    path.write_text(re.sub(r"(?ms)^_PLUGINS = \{.*?^\}", render(), source), encoding="utf-8")
