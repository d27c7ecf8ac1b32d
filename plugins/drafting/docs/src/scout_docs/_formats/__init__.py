"""Turns a page's bytes into passages. Each parser is slow to load, so it loads on first use."""

import codecs
import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal

from .._passages import Block, Heading, Paragraph, Passage, passages

type Format = Literal["html", "markdown", "rst", "text"]

FORMATS: dict[str, Format] = {
    ".htm": "html",
    ".html": "html",
    ".markdown": "markdown",
    ".md": "markdown",
    ".mdx": "markdown",
    ".rst": "rst",
    ".txt": "text",
}
MAX_PAGE_BYTES = 1_000_000

_MOST_PASSAGES = 3_000
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_CONTROL = re.compile("[\x01-\x08\x0e-\x19]")
_UNDERLINED = re.compile(r"(.+)\n(={3,}|-{3,})(?:\n|$)")


class Unreadable(Exception):
    """A page that is to be skipped. The message says why, as a clause."""


def read_page(content: bytes, format: Format, *, on_github: bool = False) -> list[Passage]:
    """Raises `Unreadable`. GitHub makes anchors from Markdown's headings in its own way."""
    if len(content) > MAX_PAGE_BYTES:
        raise Unreadable(f"it is over the limit of {MAX_PAGE_BYTES // 1_000_000} MB a page")
    text = _decoded(content)
    try:
        found = list(islice(passages(_blocks(text, format, on_github)), _MOST_PASSAGES + 1))
    except Unreadable:
        raise
    except Exception as error:  # docutils lets many kinds through, and one page must stop nothing.
        raise Unreadable(f"it cannot be parsed ({type(error).__name__})") from error
    if len(found) > _MOST_PASSAGES:
        raise Unreadable(f"it has over {_MOST_PASSAGES:,} headings")
    return found


def _decoded(content: bytes) -> str:
    encoding = next(
        (name for mark, name in _MARKS.items() if content.startswith(mark)), "utf-8-sig"
    )
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError:
        text = content.decode("cp1252", "replace")
    if "\0" in text or len(_CONTROL.findall(text)) > len(text) / 50:
        raise Unreadable("it is binary")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _blocks(text: str, format: Format, on_github: bool) -> Iterator[Block]:
    match format:
        case "html":
            from .html import html_blocks

            return html_blocks(text)
        case "markdown":
            from .markdown import markdown_blocks

            return markdown_blocks(text, on_github=on_github)
        case "rst":
            from .rst import rst_blocks

            return rst_blocks(text)
        case "text":
            return _text_blocks(text)


def _text_blocks(text: str) -> Iterator[Block]:
    for paragraph in re.split(r"\n\s*\n", text.strip()):
        if title := _UNDERLINED.match(paragraph):
            yield Heading(1 if title[2].startswith("=") else 2, title[1])
        yield Paragraph(paragraph[title.end() if title else 0 :])
