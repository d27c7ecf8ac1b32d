"""What stored posts are judged by, and how much of that has been applied to them."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from attrs import asdict, frozen

from scout_core import Workspace, kinds
from scout_grading.api import latest_revision_id


@frozen
class Inputs:
    dossiers: Mapping[str, str]
    """The revision of each project's."""
    grades: int
    """It rises whenever a grade is given or undone. It is 0 for a judge that learns nothing."""

    def edited_since(self, earlier: "Inputs") -> list[str]:
        """A new project is left out, since it has no stored posts."""
        return [p for p, now in self.dossiers.items() if earlier.dossiers.get(p, now) != now]

    def differs_from(self, earlier: "Inputs") -> bool:
        return bool(self.edited_since(earlier)) or self.grades > earlier.grades


def current_inputs(workspace: Workspace) -> Inputs:
    learns = workspace.find(kinds.JUDGE, workspace.config.relevance).learnt_pins
    revisions = {project: each.revision for project, each in workspace.dossiers().items()}
    return Inputs(revisions, latest_revision_id(workspace) if learns else 0)


def applied_inputs(workspace: Workspace) -> Inputs | None:
    """They are kept in a file, so that what changes while Scout is stopped is applied too."""
    with suppress(OSError, ValueError, TypeError):
        return Inputs(**json.loads(_path(workspace).read_bytes()))
    return None


def mark_applied(workspace: Workspace, inputs: Inputs) -> None:
    _path(workspace).parent.mkdir(exist_ok=True)
    _path(workspace).write_text(json.dumps(asdict(inputs)), encoding="utf-8")


def _path(workspace: Workspace) -> Path:
    return workspace.root / ".scout/applied.json"
