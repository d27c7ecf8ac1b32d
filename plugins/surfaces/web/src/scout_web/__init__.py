"""The web UI and its JSON API. Its public names are those in `__all__` and in `api`."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, Protocol

from scout_core import Component, hookimpl, hookspec, kinds
from scout_store_sql import SCHEMA

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

    from flask import Blueprint

    from scout_core import Workspace

__all__ = ["Hooks", "Page", "Panel", "Route"]


@dataclass(frozen=True)
class Page:
    """A part of the site. It is behind the same checks of host, token and origin as the rest."""

    blueprint: Blueprint
    title: str = ""
    """Given one, the menu links to the blueprint's view named `index`."""
    order: int = 100
    count: Callable[[], int] | None = None
    """Returns how many things wait on the page. The menu shows it, so it must be quick."""


@dataclass(frozen=True)
class Panel:
    """HTML that a plugin adds to another's page. docs/integrator/web-api.md lists the places."""

    place: Literal[
        "card_badges",
        "card",
        "card_actions",
        "banner",
        "inbox",
        "project",
        "project_aside",
        "project_actions",
        "preview",
        "overview",
        "first_run",
    ]
    render: Callable[[Any], str | Mapping[int, str]]
    """Returns HTML, which it must have escaped. In a card's places it is given all the
    evaluations of a page at once, and returns the HTML of each by its id."""
    order: int = 100
    files: Sequence[str] = ()
    """The addresses of style sheets and JavaScript modules that pages are to load."""
    keys: Mapping[str, str] = field(default_factory=dict)
    """The meaning of each key that it binds with `data-key`, for the list of keys."""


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
    def scout_web_panels(self, workspace: Workspace) -> list[Iterable[Panel]]:
        """Add panels to the pages of others."""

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
    summary = "The browsers that are signed in."
    yield Component(SCHEMA, "web-sessions", "1", f"{__name__}._sessions:schema", summary)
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


@hookimpl(optionalhook=True)
def scout_operators(workspace: Workspace) -> list[str]:
    from ._settings import WebSettings

    return [each.name for each in workspace.section(WebSettings).operators]


@hookimpl(optionalhook=True)
def scout_digest_link(workspace: Workspace) -> str:
    from ._address import public_address

    return f"{public_address(workspace)}posts/"
