"""An evaluator with its settings, and the throwaway workspace in which it runs."""

import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from attrs import frozen

from scout_core import ConfigError, ScoutError, Workspace, kinds, read_yaml, scratch_workspace

_OVERLAYS = (".yaml", ".yml")
_ONLY_JUDGING = dict.fromkeys(("drafter", "critic", "required_gates"))
_BLAME = re.compile(r"scout\.yaml: (\w+)")


@frozen
class Contender:
    name: str
    settings: Mapping[str, Any]
    """They are laid over scout.yaml."""

    @contextmanager
    def scratch(self, workspace: Workspace) -> Iterator[Workspace]:
        with ExitStack() as stack:
            opening = scratch_workspace(workspace, self.settings, _ONLY_JUDGING, origin=self.name)
            scratch = stack.enter_context(opening)
            with self.naming_errors(workspace, scratch):
                scratch.find(kinds.JUDGE, scratch.config.relevance)
            yield scratch

    @contextmanager
    def naming_errors(self, workspace: Workspace, scratch: Workspace) -> Iterator[None]:
        """Make an error name the settings and folders that the user wrote, not their copies."""
        try:
            yield
        except ScoutError as error:
            message = str(error).replace(str(scratch.root), str(workspace.root.absolute()))
            blamed = _BLAME.match(message)
            if blamed and blamed[1] in self.settings:
                message = message.replace("scout.yaml", self.name)
            elif self.name != scratch.config.relevance:
                message = f"{self.name}: {message}"
            error.args = (message,)
            raise


def is_evaluator(workspace: Workspace, word: str) -> bool:
    return word.lower().endswith(_OVERLAYS) or word in workspace.registry.names(kinds.JUDGE)


def contender(word: str, settings: object = None) -> Contender:
    """With no settings, the word is an evaluator's name or a YAML file of settings."""
    if settings is None:
        is_file = word.lower().endswith(_OVERLAYS)
        settings = read_yaml(Path(word)) if is_file else {"relevance": word}
    if not isinstance(settings, Mapping):
        raise ConfigError(f"{word}: expected keys of scout.yaml, such as `relevance: keywords`")
    return Contender(word, settings)
