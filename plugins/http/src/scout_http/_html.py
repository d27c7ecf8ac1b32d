"""The words and links in a piece of HTML."""

import re
from collections.abc import Mapping

_BLOCKS = (
    "blockquote", "div", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "ol", "p", "pre", "table", "ul",
)  # fmt: skip
_AFTER = dict.fromkeys(_BLOCKS, "\n\n")
_BEFORE = _AFTER | {"br": "\n", "li": "\n", "tr": "\n", "td": " ", "th": " "}


def plain_text(html: str) -> tuple[str, tuple[str, ...]]:
    """The text as a reader sees it, and the targets of its links."""
    # Not html.parser, which raises on some malformed markup and takes quadratic time on other.
    from lxml import etree  # type: ignore[import-untyped]

    reader = _Reader()
    parser = etree.HTMLParser(target=reader, encoding="utf-8", huge_tree=True)
    etree.fromstring(b"<body>" + html.encode(errors="replace"), parser)
    lines = "\n".join(line.rstrip() for line in "".join(reader.pieces).splitlines())
    return re.sub(r"\n{3,}", "\n\n", lines).strip(), tuple(dict.fromkeys(reader.links))


class _Reader:
    """A target for lxml's parser."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.links: list[str] = []
        self._hidden = False

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._hidden = tag in ("script", "style")
        self.pieces.append(_BEFORE.get(tag, ""))
        if tag == "a" and (target := attributes.get("href")):
            self.links.append(target)

    def end(self, tag: str) -> None:
        self._hidden = False
        self.pieces.append(_AFTER.get(tag, ""))

    def data(self, text: str) -> None:
        if not self._hidden:
            self.pieces.append(text)

    def close(self) -> None: ...
