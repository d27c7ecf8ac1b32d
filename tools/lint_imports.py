"""Holds the plugins to their declared dependencies, and to the rules in plugins/groups.toml."""

import ast
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from configparser import ConfigParser
from pathlib import Path

from tools.layout import ROOT, Plugin, plugins, rules

CORE = ROOT / "scout_core/src/scout_core"
NOT_IN_CORE = ["atproto", "httpx", "numpy", "peewee"]
TABLES = {"scout_store_sql.api": "tables", "scout_grading.api": "Grades"}
"""The public names through which a plugin could query another's tables."""

PLUGINS, RULES = plugins(), rules()
GROUPS = list(RULES["groups"])


def contracts() -> ConfigParser:
    packages = [plugin.package for plugin in PLUGINS.values()]
    config = ConfigParser(interpolation=None)
    config["importlinter"] = {
        "root_packages": _lines(["scout_core", *packages]),
        "include_external_packages": "true",
    }

    def forbid(name: str, sources: list[str], modules: list[str], but: list[str]) -> None:
        config[f"importlinter:contract:{len(config)}"] = {
            "name": name,
            "type": "forbidden",
            "source_modules": _lines(sources),
            "forbidden_modules": _lines(modules),
            "ignored_imports": _lines(but),
            "unmatched_ignored_imports_alerting": "none",
            "allow_indirect_imports": "true",
        }

    forbid("The core imports no plugin", ["scout_core"], packages + NOT_IN_CORE, [])
    for plugin in PLUGINS.values():
        name = f"{plugin.package} imports only the public names of what it declares"
        forbid(name, [plugin.package], list(_closed_to(plugin)), [])
    # A plugin's `__init__` names the web UI's types in the signatures of its hooks.
    pages = ["* -> scout_web", "*._pages -> **", "*._pages.** -> **"]
    for place, group in enumerate(GROUPS[1:], 1):
        own = [each.package for each in PLUGINS.values() if each.group == group]
        above = [each.package for each in PLUGINS.values() if each.group in GROUPS[:place]]
        forbid(f"{group} uses no group above it", own, above, [*pages, *RULES["upward_imports"]])
    return config


def _closed_to(plugin: Plugin) -> Iterator[str]:
    yield from _private_modules(CORE)
    for other in PLUGINS.values():
        if other.distribution in plugin.requires + plugin.optional:
            yield from _private_modules(other.source)
            may = plugin.distribution in RULES["internal_imports"]
            if (other.source / "internal.py").exists() and not may:
                yield f"{other.package}.internal"
        elif other is not plugin:
            yield other.package


def _private_modules(package: Path) -> list[str]:
    paths = [*package.glob("_[!_]*.py"), *(p.parent for p in package.glob("_*/__init__.py"))]
    return [f"{package.name}.{path.stem}" for path in sorted(paths)]


def _lines(items: list[str]) -> str:
    return "\n" + "\n".join(items)


def faults() -> Iterator[str]:
    """What import-linter cannot see: it knows modules, and not the names taken from them."""
    imports = {name: set(_names_imported_by(plugin)) for name, plugin in PLUGINS.items()}
    found = {
        "foreign_tables": {
            name
            for name, plugin in PLUGINS.items()
            if plugin.group != "storage" and imports[name] & TABLES.items()
        },
        "internal_imports": {
            name for name in PLUGINS if any(m.endswith(".internal") for m, _ in imports[name])
        },
    }
    for rule, names in found.items():
        for name in sorted(names - RULES[rule].keys()):
            yield f"{name} has {rule.replace('_', ' ')}, and groups.toml gives no reason"
        for name in sorted(RULES[rule].keys() - names):
            yield f"{name} no longer needs its entry under {rule} in groups.toml"


def _names_imported_by(plugin: Plugin) -> Iterator[tuple[str, str]]:
    for path in plugin.source.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield from ((node.module, each.name) for each in node.names)


def main() -> int:
    with tempfile.NamedTemporaryFile("w", suffix=".ini") as file:
        contracts().write(file)
        file.flush()
        # A plugin that is too large to install must still be found.
        paths = {"PYTHONPATH": os.pathsep.join(str(p.source.parent) for p in PLUGINS.values())}
        linted = subprocess.run(["lint-imports", "--no-cache", file.name], env=os.environ | paths)
    problems = list(faults())
    print(*problems, sep="\n")
    return linted.returncode or bool(problems)


if __name__ == "__main__":
    sys.exit(main())
