"""The core's own commands, offered through the same hook as any plugin's."""

from collections.abc import Iterator

from .. import _kinds as kinds
from .._components import Component, hookimpl

_COMMANDS = {
    "init": ("init:init", "Make a workspace."),
    "project": ("project:project", "Add and check dossiers."),
    "project add": ("project:add", "Write a new dossier."),
    "project check": ("project:check", "Check every dossier, and the config."),
    "scan": ("scan:scan", "Fetch posts, judge them, draft replies and write the digest."),
    "list": ("listing:list_", "List evaluations, best first."),
    "why": ("why:why", "Explain an evaluation."),
    "thread": ("thread:thread", "Show the conversation that a post is part of."),
    "label": ("label:label", "Correct an evaluation's intent, or another label."),
    "plugins": ("plugins:plugins", "Work with plugins."),
    "plugins list": ("plugins:list_", "List what the installed plugins offer."),
}


@hookimpl
def scout_components() -> Iterator[Component]:
    for name, (target, summary) in _COMMANDS.items():
        yield Component(kinds.COMMAND, name, "1", f"{__name__}.{target}", summary)
