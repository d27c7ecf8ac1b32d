"""reStructuredText, with Sphinx's roles and directives.

docutils reports those as faults, with their source, and they are read from its reports. Registering
them would change docutils for everything else in the process.
"""

import re
import textwrap
from collections.abc import Iterator
from functools import cache
from itertools import count
from typing import Any

from docutils import frontend, nodes, utils  # type: ignore[import-untyped]
from docutils.parsers.rst import Parser  # type: ignore[import-untyped]

from .._passages import Block, Heading, Paragraph
from . import Unreadable

# docutils takes quadratic time over a paragraph, a word, and markup that is never closed.
_LONGEST_WORD = 2_000
_LONGEST_PARAGRAPH = 100_000
_MOST_UNCLOSED = 200
_MOST_NESTED = 8

_UNREAD = (nodes.Invisible, nodes.raw, nodes.image, nodes.topic, nodes.footnote, nodes.title)
_ROLE = re.compile(r":[\w:.+-]+:`[~!]?(?:([^`<]+?) ?<[^`]+>|([^`]+))`")
_DIRECTIVE = re.compile(r"\.\. ([\w:-]+) ?::(.*)((?:\n +:[\w-]+:.*)*)([\s\S]*)")
_CODE = frozenset({"code", "code-block", "console", "doctest", "sourcecode", "testcode"})
_NOT_PROSE = re.compile(r"auto\w+|\w*include|graphviz|index|mermaid|plot|testsetup|toctree")
_DEFINITIONS = frozenset({
    "attribute", "class", "classmethod", "cmdoption", "confval", "data", "decorator", "envvar",
    "exception", "function", "method", "option", "property",
})  # fmt: skip
_VERSIONS = {
    "deprecated": "Deprecated since version",
    "versionadded": "Added in version",
    "versionchanged": "Changed in version",
}


def rst_blocks(text: str, level: int = 0, nesting: int = 0) -> Iterator[Block]:
    if nesting > _MOST_NESTED:
        raise Unreadable("it is nested too deeply")
    return _blocks_in(_parsed(text), level, nesting)


@cache
def _settings() -> Any:
    settings = frontend.get_default_settings(Parser)
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.report_level, settings.halt_level, settings.warning_stream = 2, 5, False
    settings.syntax_highlight = "none"
    settings.line_length_limit = _LONGEST_PARAGRAPH
    return settings


def _parsed(text: str) -> nodes.document:
    if max(map(len, re.split(r"\n\s*\n", text))) > _LONGEST_PARAGRAPH:
        raise Unreadable(f"it has a paragraph of over {_LONGEST_PARAGRAPH:,} characters")
    if max(map(len, text.split()), default=0) > _LONGEST_WORD:
        raise Unreadable(f"it has a word of over {_LONGEST_WORD:,} characters")
    document, unclosed = utils.new_document("page", _settings()), count(1)

    def watch(fault: nodes.Element) -> None:
        if "without end-string" in fault.astext() and next(unclosed) > _MOST_UNCLOSED:
            raise Unreadable("too much of its markup is never closed")

    document.reporter.attach_observer(watch)
    Parser().parse(text, document)
    return document


def _blocks_in(parent: nodes.Element, level: int, nesting: int) -> Iterator[Block]:
    for node in parent.children:
        match node:
            case nodes.section():
                yield Heading(level + 1, _words(node[0]), _anchor(node))
                yield from _blocks_in(node, level + 1, nesting)
            case nodes.system_message():
                yield from _directive(node, level, nesting)
            case _ if isinstance(node, _UNREAD):
                pass
            case nodes.FixedTextElement():
                yield Paragraph(node.astext(), is_code=True)
            case nodes.row():
                yield Paragraph(" | ".join(map(_words, node.findall(nodes.paragraph))))
            case nodes.field():
                yield from _field(node, level, nesting)
            case nodes.TextElement():
                if not _is_bare_link(node):
                    yield Paragraph(_words(node))
            case nodes.Element():
                yield from _blocks_in(node, level, nesting)


def _anchor(section: nodes.section) -> str:
    """Where a title's id is taken, Sphinx numbers it, and only a label before it is sure."""
    if (id := nodes.make_id(_words(section[0]))) in section["ids"]:
        return str(id)
    before: Any = section.previous_sibling()
    while isinstance(before, nodes.section):
        before = before[-1]
    return "".join(before["ids"][:1]) if isinstance(before, nodes.target) else ""


def _field(field: Any, level: int, nesting: int) -> Iterator[Block]:
    """One with no body, such as `:orphan:`, is for Sphinx."""
    name, body = field.children
    if body.children:
        yield Paragraph(f"{_words(name)}:")
        yield from _blocks_in(body, level, nesting)


def _directive(fault: nodes.system_message, level: int, nesting: int) -> Iterator[Block]:
    """What a directive that docutils does not know has to say."""
    if not (found := _DIRECTIVE.match(fault.children[-1].astext())):
        return
    name, argument = found[1].rpartition(":")[2].lower(), found[2].strip()
    body = textwrap.dedent(found[4])
    if name in _CODE:
        yield Paragraph(body, is_code=True)
    elif fault[0].astext().startswith("Unknown directive") and not _NOT_PROSE.fullmatch(name):
        if name in _DEFINITIONS:
            level += 1
            yield Heading(level, argument.partition("(")[0])
        elif name in _VERSIONS:
            yield Paragraph(f"{_VERSIONS[name]} {argument.rstrip('.')}{':' if body else '.'}")
        if body.strip():
            yield from rst_blocks(body, level, nesting + 1)


def _is_bare_link(node: nodes.TextElement) -> bool:
    if node.astext().startswith((":ref:", ":doc:")) and _ROLE.fullmatch(node.astext()):
        return True
    return all(isinstance(each, nodes.reference | nodes.target) for each in node.children)


def _words(node: Any) -> str:
    match node:
        case nodes.problematic():
            role = _ROLE.fullmatch(" ".join(node.astext().split()))
            return (role[1] or role[2]) if role else node.astext()
        case nodes.substitution_reference():
            meant = node.document.substitution_defs.get(node["refname"]) if node.document else None
            return "" if meant is None or meant.next_node(nodes.image) else meant.astext()[:200]
        case nodes.footnote_reference() | nodes.image() | nodes.raw() | nodes.system_message():
            return ""
        case nodes.Element():
            return "".join(map(_words, node.children))
    return str(node.astext())
