"""The words and links in a piece of HTML."""

import re
from html.parser import HTMLParser

_PARAGRAPHS = ("blockquote", "div", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "p", "pre", "table")
_BEFORE = {"br": "\n", "li": "\n", "tr": "\n", "td": " ", "th": " "}
_AFTER = dict.fromkeys((*_PARAGRAPHS, "ol", "ul"), "\n\n")


def plain_text(html: str) -> tuple[str, tuple[str, ...]]:
    """The text as a reader sees it, and the targets of its links."""
    reader = _Reader()
    reader.feed(html)
    reader.close()
    lines = "\n".join(line.rstrip() for line in "".join(reader.pieces).splitlines())
    return re.sub(r"\n{3,}", "\n\n", lines).strip(), tuple(dict.fromkeys(reader.links))


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.links: list[str] = []
        self._in_code = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._in_code = tag in ("script", "style")
        self.pieces.append(_BEFORE.get(tag) or _AFTER.get(tag, ""))
        if tag == "a" and (target := dict(attrs).get("href")):
            self.links.append(target)

    def handle_endtag(self, tag: str) -> None:
        self._in_code = False
        self.pieces.append(_AFTER.get(tag, ""))

    def handle_data(self, data: str) -> None:
        if not self._in_code:
            self.pieces.append(data)
