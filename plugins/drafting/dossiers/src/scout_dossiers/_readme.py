"""Reads a README, in Markdown or reStructuredText, as its headings and its own prose.

Code, tables, images, quotations and notices are left out.
"""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from attrs import frozen

from scout_core import ConfigError

from ._folder import MAX_SIZE

if TYPE_CHECKING:
    from markdown_it.token import Token

_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_RST_MARKUP = re.compile(r"(?m)^\.\. (?:[\w-]+::|_.+:|\|)|>`_|::\n\n +\S")
_HTML_ASIDE = re.compile(
    r"(?is)(?<!`)<!--.*?(?:-->|\Z)|(?<!`)<(blockquote|table|pre|script|style)\b.*?(?:</\1>|\Z)"
)
_HTML_HEADING = re.compile(r"(?is)<h([1-6])\b[^<>]*>(.*?)(?:</h\1>|\Z)")
_HTML_LINK = re.compile(r"(?is)<a\b[^<>]*>(.*?)(?:</a>|\Z)")
_HTML_TAG = re.compile(r"<[^<>]*>")
_SPHINX_ROLE = re.compile(r":[\w:]+:`~?([^`<]*?) ?(?:<[^`]*>)?`")
_PARAGRAPH = re.compile(r".+(?:\n *\S.*)*")
_LONGEST_PARAGRAPH = 10_000
_RST_SETTINGS = {
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "_disable_config": True,
    "doctitle_xform": False,
    "report_level": 5,
    "halt_level": 5,
    "syntax_highlight": "none",
}
_RST_CONTAINERS = (
    "section", "bullet_list", "list_item", "definition_list", "definition_list_item", "definition",
    "block_quote",
)  # fmt: skip


@frozen
class Block:
    text: str
    """It is plain text, with the line breaks of its source."""
    line: int
    level: int = 0
    """A heading has a level from 1 up, and a paragraph has 0."""
    links: tuple[str, ...] = ()
    """These are the parts of the text that were links."""
    in_list: bool = False


def read_blocks(text: str, file: str) -> list[Block]:
    if len(text) > MAX_SIZE:
        raise ConfigError(f"{file}: larger than the limit of 1 MB")
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    suffix = file.lower().rpartition(".")[2]
    looks_like_rst = _RST_MARKUP.search(text) and "\n```" not in text
    is_rst = suffix == "rst" or (suffix not in ("md", "markdown") and looks_like_rst)
    try:
        return [block for block in (_rst if is_rst else _markdown)(text) if block.text.strip()]
    except RecursionError as error:
        raise ConfigError(f"{file}: nested too deeply to read") from error


def _line_breaks(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")


def _markdown(text: str) -> Iterator[Block]:
    from markdown_it import MarkdownIt  # The parsers are slow to import.

    text = _HTML_ASIDE.sub(_line_breaks, _FRONT_MATTER.sub(_line_breaks, text))
    tokens = MarkdownIt("commonmark").enable("table").parse(text)
    depth = {"blockquote": 0, "table": 0, "li": 0}
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token.tag in depth:
            depth[token.tag] += token.nesting
        if depth["blockquote"] or depth["table"] or not token.map:
            continue
        line = token.map[0] + 1
        if token.type == "html_block":
            yield from _html(token.content, line)
        elif token.type == "inline" and before:
            level = int(before.tag[1]) if before.type == "heading_open" else 0
            yield _inline(token, line, level, in_list=depth["li"] > 0)


def _inline(token: Token, line: int, level: int, *, in_list: bool) -> Block:
    text, link_start, links = "", 0, []
    for child in token.children or ():
        if child.type in ("text", "code_inline"):
            text += child.content
        elif child.type in ("softbreak", "hardbreak"):
            text += "\n"
        elif child.type == "link_open" or child.content.startswith("<a "):
            link_start = len(text)
        elif child.type == "link_close" or child.content == "</a>":
            links.append(text[link_start:])
    return Block(text, line, level, tuple(links), in_list)


def _html(source: str, line: int) -> Iterator[Block]:
    def plain(markup: str) -> str:
        return html.unescape(_HTML_TAG.sub(_line_breaks, markup))

    for level, heading in _HTML_HEADING.findall(source):
        yield Block(plain(heading).strip(), line, int(level))
    rest = _HTML_HEADING.sub(_line_breaks, source)
    yield Block(plain(rest), line, links=tuple(map(plain, _HTML_LINK.findall(rest))))


def _rst(text: str) -> Iterator[Block]:
    from docutils.core import publish_doctree  # type: ignore[import-untyped]

    # The time that docutils takes grows with the square of a paragraph's length.
    text = _PARAGRAPH.sub(
        lambda p: p[0] if len(p[0]) <= _LONGEST_PARAGRAPH else _line_breaks(p), text
    )
    yield from _rst_blocks(publish_doctree(text, settings_overrides=_RST_SETTINGS), 0, False)


def _rst_blocks(parent: Any, level: int, in_list: bool) -> Iterator[Block]:
    for node in parent.children:
        if node.tagname == "title":
            yield Block(_rst_text(node), node.line or 1, level)
        elif node.tagname == "paragraph":
            links = [_rst_text(each) for each in node.children if each.tagname == "reference"]
            yield Block(_rst_text(node), node.line or 1, 0, tuple(links), in_list)
        elif node.tagname in _RST_CONTAINERS and not _is_quotation(node, in_list):
            deeper = level + (node.tagname == "section")
            yield from _rst_blocks(node, deeper, in_list or node.tagname == "list_item")


def _is_quotation(node: Any, in_list: bool) -> bool:
    """Any indented text parses as a quotation, though it is often a list or a part of one."""
    kinds = {child.tagname for child in node.children}
    is_indented_list = (in_list or "bullet_list" in kinds) and "attribution" not in kinds
    return node.tagname == "block_quote" and not is_indented_list


def _rst_text(node: Any) -> str:
    if node.tagname in ("image", "footnote_reference", "raw"):
        return ""
    if node.tagname == "problematic":
        return _SPHINX_ROLE.sub(r"\1", node.astext())
    return "".join(map(_rst_text, node.children)) if node.children else str(node.astext())
