"""A throwaway workspace, driven through the real command line."""

import json
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pytest
import yaml
from click.testing import CliRunner, Result

from .._cli.shell import Shell
from .._registry import Registry
from .._workspace import Workspace
from ._fakes import Clock

_INSTALLED: dict[object, Registry] = {}


class Sandbox:
    """Has every installed plugin but those named in `without`, and the objects in `plugins`.

    It judges by keywords unless configured otherwise, so that no test downloads a model by chance.
    """

    def __init__(self, root: Path) -> None:
        self.root = root
        self.plugins: list[object] = []
        self.without: list[str] = []
        self.clock = Clock()
        self._opened = ExitStack()
        self._registries: dict[object, Registry] = {}
        self.configure()

    def write(self, name: str, content: str | bytes) -> Path:
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def configure(self, **keys: Any) -> None:
        """Replace scout.yaml."""
        self.write("scout.yaml", yaml.safe_dump({"relevance": "keywords", **keys}))

    def dossier(self, project: str = "acme", **keys: Any) -> Path:
        """Write a dossier. Its one keyword is its project's name, unless `keys` has others."""
        content = {"project": project, "keywords": [project], **keys}
        return self.write(f"dossiers/{project}.yaml", yaml.safe_dump(content))

    def run(self, *arguments: object, status: int = 0, input: str | bytes | None = None) -> Result:
        """Run `scout` in this process, and assert its exit status. `--debug` raises errors."""
        shell = Shell(self._registry(), self.clock)
        line = ["-C", str(self.root), *map(str, arguments)]
        result = CliRunner().invoke(shell, line, input, catch_exceptions=False)
        assert result.exit_code == status, f"exit status {result.exit_code}:\n{result.output}"
        return result

    def rows(self, *arguments: object, status: int = 0) -> list[Any]:
        """Run a command with `--json`, and parse each line that it prints."""
        printed = self.run(*arguments, "--json", status=status).stdout
        return [json.loads(line) for line in printed.splitlines()]

    def scan(self, *posts: str | dict[str, Any], status: int = 0) -> dict[str, int]:
        """Scan these texts or rows, or else the configured sources. Returns the counts."""
        rows = [{"text": post} if isinstance(post, str) else post for post in posts]
        file = self.write("posts.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
        [counts] = self.rows("scan", *(["--from", file] if posts else []), status=status)
        return dict(counts)

    def open(self) -> Workspace:
        """The workspace as plugins see it. It is closed with the sandbox."""
        workspace = Workspace(self.root, registry=self._registry(), clock=self.clock)
        return self._opened.enter_context(workspace)

    def _registry(self) -> Registry:
        """Reuse a registry where possible, since finding plugins takes longer than most
        commands."""
        known = self._registries if self.plugins else _INSTALLED
        key = (*map(id, self.plugins), *self.without, *sys.path)
        if key not in known:
            known[key] = Registry(self.plugins, self.without)
        return known[key]

    def close(self) -> None:
        self._opened.close()


@pytest.fixture
def scout(tmp_path: Path) -> Iterator[Sandbox]:
    sandbox = Sandbox(tmp_path / "workspace")
    yield sandbox
    sandbox.close()
