"""Makes the suite depend on its parts, since pip knows nothing of uv workspaces."""

from configparser import ConfigParser
from pathlib import Path

from setuptools import setup

ROOT = Path(__file__).resolve().parent
config = ConfigParser()
config.read(ROOT / "setup.cfg", encoding="utf-8")


def requirement(folder: Path) -> str:
    """By path in a checkout, and by version in an sdist, which has only the parts' metadata."""
    name = "scout-" + folder.name.removeprefix("scout_")
    if (ROOT / "scout_core/src").exists():
        return f"{name} @ {folder.as_uri()}"
    return f"{name}=={config['metadata']['version']}"


plugins = sorted(file.parent for file in ROOT.glob("plugins/*/*/pyproject.toml"))
parts = {
    each.name: requirement(each) for each in [ROOT / "scout_core", ROOT / "contracts", *plugins]
}
optional = {name: parts.pop(name) for name in config["parts"]["optional"].split() if name in parts}
extras = {name: [part] for name, part in optional.items()}
extras |= {name: [parts.pop(name)] for name in config["parts"]["heavy"].split() if name in parts}
if "workers" in extras:
    extras["workers"] += extras["store-postgres"]

setup(
    install_requires=list(parts.values()),
    extras_require=extras | {"all": list(optional.values()), "dev": config["parts"]["dev"].split()},
)
