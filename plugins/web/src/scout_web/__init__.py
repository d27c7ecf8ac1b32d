"""The web UI and its JSON API. Its public names are `Hooks`, `Page`, `Route` and those in `api`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from scout_core import Component, hookimpl, hookspec, kinds
from scout_store_sql import SCHEMA

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    from flask import Blueprint

    from scout_core import Erasure, Evaluation, Section, Workspace

__all__ = ["Hooks", "Page", "Route"]


@dataclass(frozen=True)
class Page:
    """A part of the site. It is behind the same checks of host, token and origin as the rest."""

    blueprint: Blueprint
    title: str = ""
    """Given one, the menu links to the blueprint's view named `index`."""
    order: int = 100


@dataclass(frozen=True)
class Route:
    """A plain answer to GET, for a program to read."""

    path: str
    respond: Callable[[], tuple[int, str, str]]
    """Returns the status, the content type and the body."""
    public: bool = False
    """Whether anyone may ask, with no token and under any host name, as a probe does."""


class Hooks(Protocol):
    """The hooks that `scout web` calls as it starts."""

    @hookspec
    def scout_web_pages(self, workspace: Workspace) -> list[Iterable[Page]]:
        """Add pages."""

    @hookspec
    def scout_web_routes(self, workspace: Workspace) -> list[Iterable[Route]]:
        """Add plain routes."""


@hookimpl
def scout_hookspecs() -> object:
    return Hooks


@hookimpl
def scout_sections() -> dict[str, str]:
    return {"web": f"{__name__}._settings:WebSettings"}


@hookimpl
def scout_components() -> Iterator[Component]:
    yield Component(SCHEMA, "web", "1", f"{__name__}._done:schema", "Done marks.")
    summary = "Review and grade posts in a browser."
    yield Component(kinds.COMMAND, "web", "1", f"{__name__}._command:web", summary)


@hookimpl
def scout_web_pages(workspace: Workspace) -> Iterator[Page]:
    from ._pages import inbox, json_api, overview, projects, why

    yield Page(inbox.pages, "Inbox", 10)
    yield Page(projects.pages, "Projects", 20)
    yield Page(overview.pages, "Overview", 30)
    yield Page(why.pages)
    yield Page(json_api.pages)
    if "paa" in workspace.registry.names(kinds.COMMAND):
        from ._pages import autonomy

        yield Page(autonomy.pages, "Autonomy", 40)


@hookimpl
def scout_erase(workspace: Workspace, erasure: Erasure) -> None:
    from ._done import forget

    forget(workspace, erasure.post_keys)


@hookimpl
def scout_why(workspace: Workspace, evaluation: Evaluation) -> list[Section]:
    from ._done import sections

    return sections(workspace, evaluation)
