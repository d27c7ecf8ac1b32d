"""What a folder and a site have in common: a list of pages, and a way to fetch each."""

from collections.abc import Mapping
from typing import Protocol

from attrs import frozen

from scout_core import Docs, ScoutError

from ._formats import Format

MAX_TOTAL_BYTES = 100_000_000
NO_PAGES = "it has no page of Markdown, reStructuredText, HTML or text that can be read."


class Unavailable(ScoutError):
    """An entry of `docs` cannot be read at all. What was stored of it stays."""


def name_of(docs: Docs) -> str:
    return docs.path or docs.url


@frozen
class Page:
    source: str
    """Its path inside the folder, or on the site."""
    url: str
    stamp: str = ""
    """If this is as it was, so is the page. Empty where only fetching it can tell."""


@frozen
class Content:
    body: bytes
    format: Format
    stamp: str


class Origin(Protocol):
    def pages(self) -> Mapping[str, Page]:
        """By source. Raises `Unavailable`."""

    def fetch(self, page: Page, stamp: str | None) -> Content | None:
        """None if it is to stay as it was stored, with that stamp, or with None if it never was.

        Raises `Unreadable` or `Unavailable`.
        """
