"""`scout phase1 bundle`: redacted evidence. The public names are this kind, and those in `api`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scout_core import Component, Kind, hookimpl, kinds

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ._bundle import Renderer

__all__ = ["RENDERER"]

RENDERER: Kind[Renderer] = Kind("renderer", "evidence")
"""A format for evidence. Each one that is installed adds its files to every bundle."""

_RENDERERS = {
    "bundle-json": ("Json", "A bundle's records, and what was stripped from them."),
    "bundle-markdown": ("Markdown", "A bundle's audit, as Markdown."),
    "bundle-html": ("Html", "A whole bundle, as one self-contained page."),
}
_COMMANDS = {
    "phase1 bundle": ("bundle", "Hand over evidence without handing over anyone's posts."),
    "phase1 bundle create": ("create", "Write the audit and some records, redacted, to a folder."),
    "phase1 bundle verify": ("verify", "Check a bundle. It needs no workspace."),
    "phase1 bundle disclose": ("disclose", "Prove what one stripped field held."),
}


@hookimpl
def scout_components() -> Iterator[Component]:
    for name, (target, summary) in _RENDERERS.items():
        yield Component(RENDERER, name, "1", f"{__name__}._renderers:{target}", summary)
    for name, (target, summary) in _COMMANDS.items():
        yield Component(kinds.COMMAND, name, "1", f"{__name__}._commands:{target}", summary)
