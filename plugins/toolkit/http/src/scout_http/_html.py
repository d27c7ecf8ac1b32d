"""The words and links in a piece of HTML."""

import re
from collections.abc import Mapping

_BLOCKS = (
    "address", "article", "aside", "blockquote", "center", "details", "div", "dl", "fieldset",
    "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "main", "nav",
    "ol", "p", "pre", "section", "table", "ul",
)  # fmt: skip
_LINES = ("caption", "dd", "dt", "figcaption", "legend", "option", "summary")
_HIDDEN = ("script", "style", "template", "title")
_EDGE = "\0"  # It becomes a new line, unless there is one already. The parser never yields it.
_AFTER = dict.fromkeys(_BLOCKS, "\n\n") | dict.fromkeys((*_LINES, "li"), _EDGE)
_BEFORE = _AFTER | {"br": "\n", "li": "\n", "tr": "\n", "td": " ", "th": " "}


def plain_text(html: str) -> tuple[str, tuple[str, ...]]:
    """The text as a reader sees it, and the targets of its links."""
    # html.parser is not used, because malformed markup can make it raise or take quadratic time.
    from lxml import etree  # type: ignore[import-untyped]

    reader = _Reader()
    parser = etree.HTMLParser(target=reader, encoding="utf-8", huge_tree=True)
    etree.fromstring(b"<body>" + html.encode(errors="replace"), parser)
    lines = "\n".join(
        "\n".join(part.rstrip() for part in line.split(_EDGE) if part.strip())
        for line in "".join(reader.pieces).splitlines()
    )
    return re.sub(r"\n{3,}", "\n\n", lines).strip(), tuple(dict.fromkeys(reader.links))


class _Reader:
    """A target for lxml's parser."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.links: list[str] = []
        self._hidden = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._hidden += tag in _HIDDEN
        self.pieces.append(_BEFORE.get(tag, ""))
        if tag == "a" and (target := attributes.get("href")):
            self.links.append(target)

    def end(self, tag: str) -> None:
        self._hidden -= tag in _HIDDEN
        self.pieces.append(_AFTER.get(tag, ""))

    def data(self, text: str) -> None:
        if not self._hidden:
            self.pieces.append(text)

    def close(self) -> None: ...
