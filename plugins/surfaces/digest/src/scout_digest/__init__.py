"""Writes digests in Markdown and HTML, and exports rows. The records are in `api`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Protocol

from scout_core import Component, Kind, hookimpl, hookspec, kinds

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping, Sequence

    from scout_core import Evaluation, Scan, Workspace

    from ._daily import DailyFiles
    from ._records import Renderer

__all__ = ["RENDERER"]

RENDERER: Kind[Renderer] = Kind("renderer", "digest")
"""A renderer is a format for digests. `scout digest --format` takes the name of any."""

_FILES: Kind[DailyFiles] = Kind("digest-files")


class DigestHooks(Protocol):
    @hookspec
    def scout_digest_notices(self, workspace: Workspace) -> list[Iterable[str]]:
        """Return lines of plain text for the top of the digest, such as that a source is failing.

        This is called after every scan, so it must be quick.
        """

    @hookspec(firstresult=True)
    def scout_digest_link(self, workspace: Workspace) -> str | None:
        """Return the address that opens a post in a web UI, once an evaluation's id is appended."""

    @hookspec
    def scout_digest_passages(
        self, workspace: Workspace, evaluations: Sequence[Evaluation]
    ) -> list[Mapping[int, Mapping[str, Any]]]:
        """Map the ids of these undrafted evaluations to rows such as `answer --json` prints."""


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
    yield Component(_FILES, "daily", "1", "scout_digest._daily:DailyFiles", "Keeps digests/.")
    for name, summary in [
        ("digest", "Show the relevant posts and their drafts, as Markdown or HTML."),
        ("export", "Write evaluations as CSV or JSON Lines."),
    ]:
        yield Component(kinds.COMMAND, name, "1", f"scout_digest._{name}_command:{name}", summary)


@hookimpl
def scout_before_scan(scan: Scan) -> None:
    scan.workspace.get(_FILES, "daily").follow(scan.dossiers.values())


@hookimpl
def scout_after_scan(scan: Scan) -> str:
    files = scan.workspace.get(_FILES, "daily")
    files.follow(scan.dossiers.values())  # The folder may have been deleted since the scan began.
    return f"Digest: {files.update()}"


@hookimpl
def scout_refresh(workspace: Workspace) -> None:
    workspace.get(_FILES, "daily").refresh()


@hookimpl(optionalhook=True)
def scout_graded(workspace: Workspace) -> None:
    workspace.get(_FILES, "daily").outdated = True
