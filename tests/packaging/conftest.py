"""Installs what is committed, outside the checkout."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


class Environment:
    """A new virtual environment, and an empty folder to stand in."""

    def __init__(self, folder):
        self.folder = folder
        venv = folder / "venv"
        path = os.pathsep.join([str(venv / "bin"), os.environ["PATH"]])
        self.variables = os.environ | {"VIRTUAL_ENV": str(venv), "PATH": path}
        self.run("uv", "venv", "--python", sys.executable, venv)

    def run(self, *command, status=0):
        done = subprocess.run(
            command, cwd=self.folder, env=self.variables, capture_output=True, text=True
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    def install(self, *requirements):
        self.run("uv", "pip", "install", "-c", ROOT / "constraints.txt", *requirements)


@pytest.fixture
def environment(tmp_path):
    return Environment(tmp_path)


@pytest.fixture(scope="session")
def clone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    subprocess.run(["git", "clone", "--quiet", ROOT, folder], check=True)
    return folder


@pytest.fixture(scope="session")
def wheels(clone, tmp_path_factory):
    """Built from sdists, as released ones are."""
    folder = tmp_path_factory.mktemp("wheels")
    build = ["uv", "build", "--quiet", "--all-packages", "--python", sys.executable, "-o", folder]
    subprocess.run(build, cwd=clone, check=True)
    return folder


@pytest.fixture
def installed(environment, wheels):
    environment.install("--find-links", wheels, "scout-suite==0.1.0+scout", "pytest")
    return environment
