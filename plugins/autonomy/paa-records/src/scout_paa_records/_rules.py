"""Finds the declarations and evidence that documents are checked against."""

from collections.abc import Sequence
from pathlib import Path

from paa_contracts import EXAMPLES_ROOT

from scout_core import ConfigError, Workspace
from scout_paa.api import all_declarations

from ._conformance import example_rules
from ._meaning import Rules
from ._validation import declarations_in


def rules_for(
    workspace: Workspace, paths: Sequence[Path], folders: Sequence[Path], roots: Sequence[Path]
) -> Rules:
    """The workspace's, then what comes with the paths, then what was named. A later one wins."""
    declarations, found_roots = {}, [*roots, workspace.root]
    if _is_workspace(workspace):
        declarations = declarations_in([workspace.root / "contracts" / "paa"])
        declarations |= {(d.task, d.version): d.content for d in all_declarations(workspace)}
    for path in map(Path.resolve, paths):
        found_roots += (each for each in (path, *path.parents) if (each / "evidence/paa").is_dir())
        if path.is_relative_to(EXAMPLES_ROOT.resolve()):
            declarations |= example_rules().declarations
            found_roots += example_rules().roots
    return Rules(declarations | declarations_in([*paths, *folders]), found_roots)


def _is_workspace(workspace: Workspace) -> bool:
    try:
        workspace.require()
    except ConfigError:
        return False
    return True
