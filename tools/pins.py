"""Writes constraints.txt, or checks that its pins install on every system with no compiler."""

import os
import subprocess
import sys
import tomllib
from argparse import ArgumentParser
from configparser import ConfigParser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]
CONSTRAINTS = ROOT / "constraints.txt"
OLDEST_MACOS = "13.0"

type Pins = dict[str, str]


class System(NamedTuple):
    name: str
    target: str
    """This is uv's name for it."""
    platform: str
    machine: str

    @property
    def marker(self) -> str:
        return f"sys_platform == '{self.platform}' and platform_machine == '{self.machine}'"

    @property
    def opposite(self) -> str:
        return f"sys_platform != '{self.platform}' or platform_machine != '{self.machine}'"


# The first decides each version. Another gets a pin of its own where that version has no wheel.
SYSTEMS = (
    System("Linux", "x86_64-manylinux_2_28", "linux", "x86_64"),
    System("Arm Linux", "aarch64-manylinux_2_28", "linux", "aarch64"),
    System("Intel Macs, from macOS 13", "x86_64-apple-darwin", "darwin", "x86_64"),
    System("Arm Macs, from macOS 13", "aarch64-apple-darwin", "darwin", "arm64"),
    System("Windows", "x86_64-pc-windows-msvc", "win32", "AMD64"),
)


def requirements() -> list[str]:
    """All that Scout's parts and its checks ask for, but for the parts themselves."""
    config = ConfigParser()
    config.read(ROOT / "setup.cfg", encoding="utf-8")
    asked = set(config["parts"]["dev"].split())
    files = [*ROOT.glob("*/pyproject.toml"), *ROOT.glob("plugins/*/*/pyproject.toml")]
    files = [file for file in files if file.parent.name not in config["parts"]["heavy"].split()]
    projects = [tomllib.loads(file.read_text(encoding="utf-8"))["project"] for file in files]
    for project in projects:
        extras = project.get("optional-dependencies", {}).values()
        asked.update(project.get("dependencies", ()), *extras)
    parts = {project["name"] for project in projects}
    return sorted(each for each in asked if Requirement(each).name not in parts)


def pins_for(system: System, text: str) -> Pins:
    environment = {"sys_platform": system.platform, "platform_machine": system.machine}
    lines = (Requirement(line) for line in text.splitlines() if not line.startswith("#"))
    applying = (each for each in lines if not each.marker or each.marker.evaluate(environment))
    return {each.name: str(each.specifier) for each in applying}


def resolve(system: System, preferred: Pins, *options: str) -> Pins:
    with TemporaryDirectory() as folder:
        # uv keeps the versions in its output file wherever it can.
        output = Path(folder, "pins.txt")
        output.write_text("".join(f"{name}{pin}\n" for name, pin in preferred.items()), "utf-8")
        command = [
            "uv", "pip", "compile", "-", "--quiet", "--no-header", "--no-annotate", "--no-sources",
            "--only-binary", ":all:", "--python", sys.executable,
            "--python-platform", system.target, "--output-file", str(output), *options,
        ]  # fmt: skip
        variables = os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS}
        asked = "\n".join(requirements())
        if subprocess.run(command, input=asked, text=True, env=variables, cwd=ROOT).returncode:
            sys.exit(f"{system.name}: the dependencies do not resolve to wheels")
        return pins_for(system, output.read_text(encoding="utf-8"))


def merged(resolved: dict[System, Pins]) -> str:
    """A line for each package, and one more for each system that needs another version."""
    lines = ["# Written by `python -m tools.pins`."]
    for name in sorted({name for pins in resolved.values() for name in pins}):
        versions = {system: pins[name] for system, pins in resolved.items() if name in pins}
        usual = next(iter(versions.values()))
        others = [system for system, version in versions.items() if version != usual]
        elsewhere = " and ".join(f"({system.opposite})" for system in others)
        lines.append(f"{name}{usual} ; {elsewhere}" if others else f"{name}{usual}")
        lines += (f"{name}{versions[system]} ; {system.marker}" for system in others)
    return "\n".join(lines) + "\n"


def write(earlier: str) -> None:
    resolved: dict[System, Pins] = {}
    for system in SYSTEMS:
        preferred = pins_for(system, earlier) | resolved.get(SYSTEMS[0], {})
        resolved[system] = resolve(system, preferred)
    CONSTRAINTS.write_text(merged(resolved), encoding="utf-8", newline="\n")


def check(text: str) -> None:
    for system in SYSTEMS:
        found = resolve(system, {}, "--constraints", str(CONSTRAINTS))
        if unpinned := sorted(found.keys() - pins_for(system, text).keys()):
            sys.exit(f"{system.name}: no pin for {', '.join(unpinned)}; run `python -m tools.pins`")
        print(f"{system.name}: {len(found)} pins resolve to wheels")


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing")
    parser.add_argument("--upgrade", action="store_true", help="take the newest versions")
    arguments, pinned = parser.parse_args(), CONSTRAINTS.read_text(encoding="utf-8")
    if arguments.check:
        check(pinned)
    else:
        write("" if arguments.upgrade else pinned)
