"""The repository's plugins, as their folders and `pyproject.toml` files describe them."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Plugin:
    folder: Path
    distribution: str
    description: str
    requires: tuple[str, ...]
    """The names of the distributions that it cannot do without."""
    optional: tuple[str, ...]

    @property
    def group(self) -> str:
        return self.folder.parent.name

    @property
    def place(self) -> str:
        """Its folder under `plugins/`, such as `judging/keywords`."""
        return f"{self.group}/{self.folder.name}"

    @property
    def package(self) -> str:
        return self.distribution.replace("-", "_")

    @property
    def source(self) -> Path:
        return self.folder / "src" / self.package


def plugins() -> dict[str, Plugin]:
    """By distribution."""
    found = map(_read, sorted(ROOT.glob("plugins/*/*/pyproject.toml")))
    return {plugin.distribution: plugin for plugin in found}


def rules() -> dict[str, dict[str, str]]:
    """The groups from the top down, and the exceptions to the rules between plugins."""
    return tomllib.loads((ROOT / "plugins/groups.toml").read_text(encoding="utf-8"))


def _read(path: Path) -> Plugin:
    project = tomllib.loads(path.read_text(encoding="utf-8"))["project"]
    extras = [each for extra in project.get("optional-dependencies", {}).values() for each in extra]
    requires, optional = _names(project["dependencies"]), _names(extras)
    return Plugin(path.parent, project["name"], project["description"], requires, optional)


def _names(requirements: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(re.split(r"[^\w-]", each)[0] for each in requirements))
