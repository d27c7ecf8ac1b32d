"""Reads a README as its title and its sentences, each with the line where it starts."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from attrs import frozen
from markdown_it import MarkdownIt
from markdown_it.token import Token

_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_TAG = re.compile(r"<!--.*?(?:-->|\Z)|<[^<>]*>", re.DOTALL)
# Many projects spell their names in lower case, so a sentence may start with any letter.
_BREAK = re.compile(
    r"""
    (?<=[.!?]) (?<!\b[a-z]\.[a-z]\.) (?<!\b(?:vs|cf)\.) (?<!\b[A-Z]\.)
    (?: \s+(?=[^a-z\s]) | (?<=\w\.) (?<!\b(?:etc|Inc|Ltd)\.) (?<!\bincl\.) (?<!\bapprox\.) \s+ )
    | (?<=[。！？]) \s*
    """,
    re.VERBOSE,
)
_NOT_ABOUT_THE_PRODUCT = re.compile(
    r"(?i)\b(contribut|acknowledg|sponsors|credits|table of contents|changelog|code of conduct)"
)
_SHORTEST, _LONGEST = 20, 280


@frozen
class Sentence:
    text: str
    line: int


@frozen
class Readme:
    title: str
    sentences: tuple[Sentence, ...]


def parse(markdown: str) -> Readme:
    """Code, tables, badges, questions and sections for contributors are left out."""
    body = _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), markdown)
    tokens = MarkdownIt("commonmark").enable("table").parse(body)
    title, heading = "", ""
    sentences: dict[str, Sentence] = {}
    for before, token in pairwise([Token("start", "", 0), *tokens]):
        text = _text_of(token) if token.type in ("inline", "html_block") else ""
        if before.type == "heading_open":
            heading = " ".join(text.split())
            title = title or (heading if before.tag == "h1" else "")
        elif before.tag in ("td", "th") or _NOT_ABOUT_THE_PRODUCT.search(heading):
            continue
        elif token.map:
            for sentence in _sentences(text, token.map[0] + 1):
                sentences.setdefault(sentence.text, sentence)
    return Readme(title, tuple(sentences.values()))


def _text_of(token: Token) -> str:
    """Plain text, with the line breaks of its source."""
    if token.type in ("html_block", "html_inline"):
        return html.unescape(_TAG.sub(lambda tag: "\n" * tag[0].count("\n"), token.content))
    if token.type in ("softbreak", "hardbreak"):
        return "\n"
    if token.type in ("text", "code_inline"):
        return token.content
    children: Sequence[Token] = token.children or () if token.type == "inline" else ()
    return "".join(map(_text_of, children))


def _sentences(paragraph: str, line: int) -> Iterator[Sentence]:
    starts = [0, *(found.end() for found in _BREAK.finditer(paragraph)), len(paragraph)]
    for start, end in pairwise(starts):
        written = paragraph[start:end]
        text = " ".join(written.split())
        is_statement = not text.endswith((":", "?", "？")) and (text.count(" ") > 2 or "。" in text)
        if is_statement and len(text.encode()) >= _SHORTEST and len(text) <= _LONGEST:
            yield Sentence(
                text, line + written.count("\n", 0, len(written) - len(written.lstrip()))
            )
        line += written.count("\n")
