"""The digest, in Markdown and HTML, and exports. `scout_digest.api` has the records."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

from scout_core import Component, Kind, hookimpl, hookspec, kinds

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from scout_core import Scan, Workspace

    from ._records import Renderer

__all__ = ["RENDERER"]

RENDERER: Kind[Renderer] = Kind("renderer", "digest")
"""A format for digests. `scout digest --format` takes the name of any that is installed."""


class DigestHooks(Protocol):
    @hookspec
    def scout_digest_notices(self, workspace: Workspace) -> list[Iterable[str]]:
        """Lines of plain text for the top of the digest, such as a source that is failing.

        Asked after every scan, so be quick.
        """


@hookimpl
def scout_hookspecs() -> object:
    return DigestHooks


@hookimpl
def scout_sections() -> dict[str, str]:
    return {"digest": "scout_digest._settings:DigestSettings"}


@hookimpl
def scout_components() -> Iterator[Component]:
    yield Component(RENDERER, "markdown", "1", "scout_digest._markdown:Markdown", "Markdown.")
    yield Component(RENDERER, "html", "1", "scout_digest._html:Html", "One self-contained page.")
    for name, summary in [
        ("digest", "Show the relevant posts and their drafts, as Markdown or HTML."),
        ("export", "Write evaluations as CSV or JSON Lines."),
    ]:
        yield Component(kinds.COMMAND, name, "1", f"scout_digest._{name}_command:{name}", summary)


@hookimpl
def scout_before_scan(scan: Scan) -> None:
    from ._daily import DailyFiles

    DailyFiles(scan.workspace).follow(scan.dossiers.values())


@hookimpl
def scout_after_scan(scan: Scan) -> str:
    from ._daily import DailyFiles

    files = DailyFiles(scan.workspace)
    files.follow(scan.dossiers.values())  # The folder may have been deleted since the scan began.
    return f"Digest: {files.update()}"


@hookimpl(optionalhook=True)
def scout_refresh(workspace: Workspace) -> None:
    from ._daily import DailyFiles

    if (files := DailyFiles(workspace)).followed():
        files.update()
