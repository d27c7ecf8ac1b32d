"""The candidate: what differs from the workspace's settings."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from attrs import field, frozen

from scout_chat.api import Models
from scout_core import ConfigError, Workspace, kinds, scratch_workspace
from scout_llm.internal import Prompting, model_phases

PHASES = ("relevance", "draft", "critic")


@frozen(kw_only=True)
class Variant:
    """Describes a candidate. With only a name, it has the workspace's present settings."""

    name: str
    settings: Mapping[str, Any] = field(factory=dict)
    """Keys of scout.yaml, to lay over the workspace's."""
    evaluator: str | None = None
    model: str | None = None
    """This replaces every phase's model, on the same server."""
    prompts: Mapping[str, Path] = field(factory=dict)
    """A file for each phase whose prompt is replaced."""
    todays_dossiers: bool = False
    """If this is false, each post is judged with the dossier that was in force at the time."""


@contextmanager
def workspace_for(workspace: Workspace, variant: Variant) -> Iterator[Workspace]:
    overlays = [_other_model(workspace, variant.model) if variant.model else {}, variant.settings]
    if variant.evaluator:
        overlays.append({"relevance": variant.evaluator})
    with TemporaryDirectory(prefix="scout-prompts-") as prompts:
        if variant.prompts:
            overlays.append({"prompts": {"folder": prompts}})
            _gather_prompts(workspace, variant, Path(prompts))
        with scratch_workspace(workspace, *overlays, origin=variant.name) as scratch:
            scratch.find(kinds.JUDGE, scratch.config.relevance)
            _refuse_idle_changes(variant, model_phases(scratch))
            yield scratch


def _other_model(workspace: Workspace, name: str) -> dict[str, Any]:
    """Switch to another model, without carrying over the first one's price."""
    unnamed = {"name": None, "price": None}
    price = {} if name == workspace.section(Models).name else {"price": None}
    return {"model": {"name": name, **price, **dict.fromkeys(PHASES, unnamed)}}


def _gather_prompts(workspace: Workspace, variant: Variant, folder: Path) -> None:
    if (own := workspace.root / workspace.section(Prompting).folder).is_dir():
        shutil.copytree(own, folder, dirs_exist_ok=True)
    for phase, path in variant.prompts.items():
        # A project's own prompt would override the candidate's.
        for override in folder.glob(f"*/{phase}.md"):
            override.unlink()
        shutil.copyfile(path, folder / f"{phase}.md")


def _refuse_idle_changes(variant: Variant, used: list[str]) -> None:
    advice = "Add `--evaluator llm`, or a --config with `drafter: llm`."
    if variant.model and not used:
        raise ConfigError(f"--model would change nothing, as no phase uses a model. {advice}")
    for phase in variant.prompts:
        if phase not in used:
            raise ConfigError(
                f"--prompt would change nothing, as the {phase} phase uses no model. {advice}"
            )
