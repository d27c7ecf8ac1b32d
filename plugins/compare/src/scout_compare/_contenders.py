"""An evaluator with its settings, and the throwaway workspace in which it runs."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from scout_core import ConfigError, Workspace, kinds, read_yaml, scratch_workspace

_OVERLAYS = (".yaml", ".yml")
_ONLY_JUDGING = dict.fromkeys(("drafter", "critic", "required_gates"))


def is_evaluator(workspace: Workspace, word: str) -> bool:
    return word.lower().endswith(_OVERLAYS) or word in workspace.registry.names(kinds.JUDGE)


@contextmanager
def workspace_for(workspace: Workspace, word: str) -> Iterator[Workspace]:
    """From an evaluator's name, or the path of a YAML file to lay over the user's scout.yaml."""
    overlay = read_yaml(Path(word)) if word.lower().endswith(_OVERLAYS) else {"relevance": word}
    if not isinstance(overlay, dict):
        raise ConfigError(f"{word}: expected keys of scout.yaml, such as `relevance: keywords`")
    with scratch_workspace(workspace, overlay, _ONLY_JUDGING, origin=word) as scratch:
        scratch.find(kinds.JUDGE, scratch.config.relevance)
        yield scratch
