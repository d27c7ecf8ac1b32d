"""Runs import-linter, with contracts made from the dependencies that each plugin declares."""

import re
import subprocess
import sys
import tempfile
import tomllib
from configparser import ConfigParser
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NOT_IN_CORE = ["atproto", "httpx", "numpy", "peewee"]


def package_of(requirement: str) -> str:
    return re.split(r"[^\w-]", requirement)[0].replace("-", "_")


def declared_dependencies(folder: Path) -> set[str]:
    project = tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project.get("optional-dependencies", {}).values()
    return {package_of(each) for group in [project["dependencies"], *extras] for each in group}


def internal_modules(package: Path) -> list[str]:
    return [f"{package.name}.{path.stem}" for path in sorted(package.glob("_[!_]*"))]


def contracts() -> ConfigParser:
    plugins = {path.parent.name: path.parent for path in ROOT.glob("plugins/*/src/*/__init__.py")}
    packages = {"scout_core": ROOT / "scout_core/src/scout_core", **plugins}
    forbidden = {"scout_core": [*plugins, *NOT_IN_CORE]}
    for name, path in sorted(plugins.items()):
        allowed = declared_dependencies(path.parent.parent)
        forbidden[name] = [
            module
            for other in packages.keys() - {name}
            for module in (internal_modules(packages[other]) if other in allowed else [other])
        ]
    config = ConfigParser()
    config["importlinter"] = {
        "root_packages": "\n" + "\n".join(packages),
        "include_external_packages": "true",
    }
    for name, modules in forbidden.items():
        config[f"importlinter:contract:{name}"] = {
            "name": f"{name} imports only the public names of what it declares",
            "type": "forbidden",
            "source_modules": f"\n{name}",
            "forbidden_modules": "\n" + "\n".join(modules),
            "allow_indirect_imports": "true",
        }
    return config


def main() -> int:
    with tempfile.NamedTemporaryFile("w", suffix=".ini") as file:
        contracts().write(file)
        file.flush()
        return subprocess.run(["lint-imports", "--no-cache", file.name]).returncode


if __name__ == "__main__":
    sys.exit(main())
