"""Cuts a page into passages by heading, and a passage into excerpts. Nothing here does I/O."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from itertools import chain

from attrs import field, frozen

from scout_core import sha256

_PASSAGE_CHARACTERS = 6000
_EXCERPT_CHARACTERS = 550
"""About as much as the embedding model reads at once."""
_HEADING_CHARACTERS = 200

# Colour codes, control characters, and the marks that hide text or reorder it.
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*[A-Za-z]|"
    "[\0-\x08\x0b-\x1f\x7f-\x9f\xad\u200b\u202a-\u202e\u2060-\u2069\ufeff\U000e0000-\U000e007f]"
)
_SENTENCE_END = re.compile(
    r"(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?:(?<=[.!?])|(?<=[.!?][)\"”])) (?=[^a-z])|(?<=[。！？])"
)


def _one_line(text: str) -> str:
    return " ".join(_INVISIBLE.sub("", " ".join(text.split())).split())


@frozen
class Heading:
    level: int
    text: str = field(converter=_one_line)
    anchor: str = ""


@frozen
class Paragraph:
    text: str
    is_code: bool = False


type Block = Heading | Paragraph


@frozen
class Passage:
    """The text under one heading. A very long one goes on in the next passage."""

    headings: tuple[str, ...]
    """From the page's title down to its own."""
    anchor: str
    paragraphs: tuple[Paragraph, ...]

    @property
    def heading(self) -> str:
        return self.headings[-1] if self.headings else ""

    @property
    def digest(self) -> str:
        """Changes with the words, and not with markup or line breaks."""
        return sha256(_one_line(" ".join(each.text for each in self.paragraphs)))[:10]

    @property
    def excerpts(self) -> list[tuple[Paragraph, ...]]:
        """The parts that are compared with a question, and shown."""
        return list(_packed(self.paragraphs, _EXCERPT_CHARACTERS))


def passages(blocks: Iterable[Block]) -> Iterator[Passage]:
    trail: list[Heading] = []
    paragraphs: list[Paragraph] = []
    for block in chain(blocks, [Heading(0, "")]):
        if isinstance(block, Paragraph):
            paragraphs += _short_paragraphs(block)
            continue
        headings = tuple(each.text[:_HEADING_CHARACTERS] for each in trail if each.text)
        anchor = next((each.anchor for each in reversed(trail) if each.anchor), "")
        for some in _packed(paragraphs, _PASSAGE_CHARACTERS):
            if len(some) > 1 or not some[0].text.endswith(":"):  # It introduces what was left out.
                yield Passage(headings, anchor, some)
        trail = [*(each for each in trail if each.level < block.level), block]
        paragraphs = []


def sentences(text: str) -> list[str]:
    return [each for each in map(str.strip, _SENTENCE_END.split(text)) if each]


def text_of(paragraphs: Iterable[Paragraph]) -> str:
    return "\n\n".join(each.text for each in paragraphs)


def _short_paragraphs(paragraph: Paragraph) -> Iterator[Paragraph]:
    """Prose is divided between sentences. Of a long listing, only the start is kept."""
    if paragraph.is_code:
        code = textwrap.dedent(_INVISIBLE.sub("", paragraph.text)).strip("\n").rstrip()
        if len(code) > _EXCERPT_CHARACTERS:
            code = code[: _EXCERPT_CHARACTERS - 2].rsplit("\n", 1)[0] + "\n…"
        if code:
            yield Paragraph(code, is_code=True)
        return
    longest = 2 * _EXCERPT_CHARACTERS
    parts = (
        Paragraph(sentence[start : start + longest])
        for sentence in sentences(_one_line(paragraph.text))
        for start in range(0, len(sentence), longest)
    )
    for some in _packed(parts, _EXCERPT_CHARACTERS):
        yield Paragraph(" ".join(each.text for each in some))


def _packed(paragraphs: Iterable[Paragraph], limit: int) -> Iterator[tuple[Paragraph, ...]]:
    """Neighbours, in groups of about `limit` characters. What a colon introduces stays with it."""
    group: list[Paragraph] = []
    size = 0
    for each in paragraphs:
        introduced = bool(group) and group[-1].text.endswith(":") and size < 2 * limit
        if size > limit / 4 and size + len(each.text) > limit and not introduced:
            yield tuple(group)
            group, size = [], 0
        group.append(each)
        size += len(each.text)
    if group:
        yield tuple(group)
