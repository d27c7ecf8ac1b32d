"""`scout project add SLUG --from README.md`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from attrs import evolve

from scout_chat.api import Models
from scout_core import Dossier, ScoutError, Workspace, log, plural, say, structure, unstructure

from .._proposal import as_it_stands, by_model
from .._readme import parse
from .._templates import read_text

_MOST_SENTENCES = 120


def add_proposed(
    workspace: Workspace,
    path: Path,
    keys: dict[str, Any],
    add: Callable[..., None],
    *,
    no_model: bool,
) -> None:
    """Call the core's `add`, with proposals for the keys that the command line left out."""
    project, models = keys["project"], workspace.section(Models)
    structure({"project": project, "keywords": [project]}, Dossier, "project add")
    if project in workspace.dossiers():
        raise ScoutError(f"the project {project!r} exists; edit its dossier instead")
    readme = parse(read_text(path))
    if not readme.sentences:
        raise ScoutError(f"{path}: found no sentence to propose; use --description and --keyword")
    if left_out := readme.sentences[_MOST_SENTENCES:]:
        log.warning("%s: took %d sentences, up to line %d", path, _MOST_SENTENCES, left_out[0].line)
        readme = evolve(readme, sentences=readme.sentences[:_MOST_SENTENCES])
    if (models.name or models.draft.name) and not no_model:
        proposed = by_model(workspace, readme, project, path.name)
    else:
        proposed = as_it_stands(readme, project, path.name)

    offered = {
        "name": proposed.name,
        "description": proposed.description,
        "keywords": proposed.keywords,
        "proposed_facts": [unstructure(fact) for fact in proposed.facts],
    }
    add(**keys | {key: value for key, value in offered.items() if not keys.get(key)})
    say(
        f"The dossier proposes {plural(len(proposed.facts), 'fact')}, which no draft uses until "
        f"you accept them: `{workspace.command} project accept {project}`. Check its keywords too."
    )
