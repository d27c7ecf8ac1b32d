"""Renders evidence/paa/reference/ and the evidence tour by running Scout on a fixture."""

from collections.abc import Mapping
from contextlib import chdir, closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from . import fixture, tour, tree

ROOT = Path(__file__).resolve().parents[2]
TREE = "evidence/paa/reference"
TOUR = "docs/auditor/evidence-tour.md"
INPUTS = {"seed": 1, "start": "2026-03-02T09:00:00Z", "scans": 7, "questions_a_scan": 10}


def render(inputs: Mapping[str, Any]) -> dict[str, bytes]:
    """Every file, by its path in the repository."""
    with TemporaryDirectory() as folder, chdir(folder), closing(fixture.build(**inputs)) as scout:
        captures = tour.perform(scout)
        files = tree.render(scout, inputs)
    return {TOUR: tour.render(captures).encode()} | {f"{TREE}/{n}": files[n] for n in sorted(files)}


def committed(root: Path = ROOT) -> dict[str, bytes]:
    paths = (path for path in [root / TOUR, *(root / TREE).rglob("*")] if path.is_file())
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def drift(old: Mapping[str, bytes], new: Mapping[str, bytes]) -> list[str]:
    """The files that differ, or that only one side has."""
    return sorted(name for name in {*old, *new} if old.get(name) != new.get(name))
