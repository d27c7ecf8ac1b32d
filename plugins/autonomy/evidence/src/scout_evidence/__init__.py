"""`scout evidence`: redacted bundles. The public names are `RENDERER` and those in `api`."""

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
    "create": "Write the audit and some records, redacted, to a folder.",
    "verify": "Check a bundle. It needs no workspace.",
    "disclose": "Prove what one stripped field held.",
}
_GROUPS = {
    "evidence": "Make and verify redacted bundles of evidence.",
    "phase1 bundle": "The same as `scout evidence`.",
}


@hookimpl
def scout_components() -> Iterator[Component]:
    for name, (target, summary) in _RENDERERS.items():
        yield Component(RENDERER, name, "1", f"{__name__}._renderers:{target}", summary)
    module = f"{__name__}._commands"
    for group, about in _GROUPS.items():
        yield Component(kinds.COMMAND, group, "1", f"{module}:evidence", about)
        for name, summary in _COMMANDS.items():
            yield Component(kinds.COMMAND, f"{group} {name}", "1", f"{module}:{name}", summary)
