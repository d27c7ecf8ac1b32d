"""The headings and paragraphs of an HTML page, without its navigation or anything hidden."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree  # type: ignore[import-untyped]

from .._passages import Block, Heading, Paragraph

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = frozenset({
    "article", "aside", "blockquote", "body", "caption", "dd", "details", "div", "dl", "dt",
    "figcaption", "figure", "header", "hr", "li", "main", "ol", "p", "section", "summary", "table",
    "tr", "ul",
})  # fmt: skip
_UNREAD_TAGS = frozenset({
    "button", "footer", "head", "iframe", "nav", "noscript", "object", "script", "select", "style",
    "svg", "template", "textarea",
})  # fmt: skip
_UNREAD_CLASSES = frozenset({"admonition-title", "hash-link", "headerlink", "linenos", "toc"})
_HIDING = re.compile(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden")
_MAIN = ("//*[@role='main']", "//main", "//body")


def html_blocks(text: str) -> Iterator[Block]:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    if (page := etree.fromstring(text.encode() or b" ", parser)) is None:
        return
    for element in list(filter(_is_unread, page.iterdescendants())):
        element.clear(keep_tail=True)
    for main in next(filter(None, map(page.xpath, _MAIN)), [])[:1]:
        yield from _blocks_in(main)


def _is_unread(element: Any) -> bool:
    return bool(
        element.tag in _UNREAD_TAGS
        or element.get("hidden") is not None
        or element.get("role") == "navigation"
        or _HIDING.search(element.get("style", ""))
        or _UNREAD_CLASSES.intersection(element.get("class", "").split())
    )


def _blocks_in(main: Any) -> Iterator[Block]:
    pieces: list[str] = []
    open_links, only_links = 0, True
    walk = etree.iterwalk(main, events=("start", "end"))
    for event, element in walk:
        tag, starts = element.tag, event == "start"
        if tag in _BLOCKS or tag in _HEADINGS or tag == "pre":
            if not only_links:  # A bare link is an entry in a table of contents, or a badge.
                yield Paragraph("".join(pieces))
            pieces, only_links = [], True
        if starts and (tag in _HEADINGS or tag == "pre"):
            walk.skip_subtree()
            whole = "".join(element.itertext())
            if tag == "pre":
                yield Paragraph(whole, is_code=True)
            else:
                yield Heading(_HEADINGS[tag], whole, _anchor(element))
            continue
        if tag == "a" and element.get("href"):
            open_links += 1 if starts else -1
        if tag == "br":
            pieces.append(" ")
        elif starts and tag in ("td", "th") and element.getprevious() is not None:
            pieces.append(" | ")
        text = (element.text if starts else element.tail) or ""
        pieces.append(text)
        only_links = only_links and (open_links > 0 or not any(map(str.isalpha, text)))


def _anchor(heading: Any) -> str:
    """Its own id, that of a link inside it, or that of the section that it opens."""
    section = "parent::*[self::section or contains(@class, 'section')]/@id"
    for path in ("@id", ".//a/@id | .//a/@name", section):
        if found := heading.xpath(path):
            return str(found[0])
    return ""
