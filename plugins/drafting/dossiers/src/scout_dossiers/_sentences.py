"""Picks the sentences of a README that could stand alone in a reply to a stranger.

The rules are for English. A sentence in another language is taken if it names the project.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from attrs import frozen

from ._readme import Block

_SHORTEST, _LONGEST = 20, 280

# Many projects spell their names in lower case, so a sentence may start with any letter.
_BREAK = re.compile(
    r"""
    (?<=[.!?]) (?<!\b[a-z]\.[a-z]\.) (?<!\b(?:vs|cf)\.) (?<!\b[A-Z]\.)
    (?: \s+(?=[^a-z\s]) | (?<=\w\.) (?<!\b(?:etc|Inc|Ltd)\.) (?<!\bincl\.) (?<!\bapprox\.) \s+ )
    | (?<=[。！？]) \s*
    """,
    re.VERBOSE,
)
_OTHER_SECTION = re.compile(
    r"""(?ix) \b(?:
      contribut | acknowledg | sponsor | backers | donat | funding | credits | thanks | supporters
    | partners | for\ enterprise | licen[cs] | copyright | trademark | testimonial | opinions
    | quotes | praise | who.{1,4}us(?:es|ing) | used\ by | what\ .*\ say | (?:show\ )?your\ support
    | contents | change\ ?log | changes\b | release\ (?:notes|information) | history | roadmap
    | conduct | authors?\b | maintainers | citation | citing | community | getting\ help | contact
    | bug\ (?:report|track) | develop(?:ment|ing)\b | running\ .*tests | see\ also | related
    | alternatives | similar ) | ^v?\d+\.\d+ | ^support$
    """
)
_OVERVIEW = re.compile(r"(?i)\b(?:feature|overview|highlight|introduction|about|why|what)| is\W*$")
_OTHER_SUBJECT = re.compile(
    r"""(?ix) \b(?:
      licen[cs]e[ds]? | copyright | backed\ by | contribut\w+ | volunteers | thanks? | trademark )\b
    | © | https?:// | \w@\w
    """
)
# These are usually the project's own affairs, but in a definition they are what the product is for.
_HOUSEKEEPING = re.compile(
    r"""(?ix) \b(?:
      pull\ requests? | maintainers? | discord | mailing\ list | stack\ ?overflow | issue\ tracker
    | readme | changelog | subscription )\b
    """
)
_DEFINITION = re.compile(r"(?:(?!There|Here)\S+(?: \S+){0,2} is an?|An?) ")
_FURTHER_READING = re.compile(r"(?i)\b(?:documentation|docs|tutorials?|guides?|reference)\b")
_FIRST_PERSON = re.compile(r"\b(?:I(?![/.\w])|[Ww]e|[Oo]urs?|us|[Mm]y|me|[Ll]et['’]s)\b")
_POINTS_ELSEWHERE = re.compile(
    r"""(?ix) \b(?:
      above | below | following | follows | here | this | these | those | the\ (?:latter|former)
    | the\ same\ way | mentioned | previous | either\ way | that\ way | see | shown | as\ well\.
    )(?!\w)
    """
)
_CONTINUES = re.compile(
    r"""(?ix) (?:
      it | its | they | their | them | that | such | he | she | and | but | or | so | yet | then
    | also | now | next | first | finally | however | therefore | thus | hence | otherwise | instead
    | again | plus | note | yes | no, | which | because | both | either | others? | another | same
    | alternatively | additionally | similarly | likewise | furthermore | moreover | besides
    | for\ (?:example|instance|more) | in\ (?:addition|other|short|fact|that|summary)
    | as\ a\ result | e\.g | i\.e | please )\b
    """
)
_VERB = re.compile(r"\b(?:is|are|can|will|may|has|have|supports?|provides?|uses|allows?|works)\b")
_ADDRESSES_THE_READER = re.compile(r"(?i)\byou(?:r|['’]\w+)?\b")
_QUOTED = re.compile(r"""^["“”'‘«]|["”»]$|\s[—–-]{1,2}\s?@?[A-Z]\w+(?: [A-Z]\w+)?\.?$""")
_STANDS_FOR_THE_NAME = re.compile(r"^This (?:library|package|project|tool|module|crate)\b")
_LABEL = re.compile(r"^[A-Z][\w-]*(?: [\w-]+){0,3}: (?=[A-Z])")
_IT = re.compile(r"It(?: also)?(?= (?!(?:is|was) \w+ (?:to|that)\b))")
_APPEAL = re.compile(r"(?i)\b(?:sponsor|donat|sustainab|fund(?:ing|ed)\b)")
_DECORATION = re.compile(r"^[^\w\"“'‘«(.`-]+|(?<=[.!。])[^\w\"”)]+$")


@frozen
class Sentence:
    text: str
    line: int
    written: str
    """This differs from `text` where the project's name was put for "It"."""


def name_pattern(name: str) -> re.Pattern[str]:
    """Matches the name in any case, and with a space, a dash or an underscore between its words."""
    spelt = r"[-_\s]".join(map(re.escape, re.split(r"[-_\s]", name)))
    return re.compile(rf"(?i:(?<![A-Za-z0-9_./-]){spelt}(?![A-Za-z0-9_/-]|\.\w))")


def standalone_sentences(blocks: Sequence[Block], name: str) -> list[Sentence]:
    named, found = name_pattern(name), dict[str, Sentence]()
    for number, (block, headings) in enumerate(_about_the_product(blocks, named)):
        in_overview = all(map(_OVERVIEW.search, headings))
        follows_the_name = number == 0 and not headings
        for place, (written, line) in enumerate(_split(block)):
            text = _STANDS_FOR_THE_NAME.sub(lambda _: name, _LABEL.sub("", written))
            text = re.sub(r"^It['’]s (?!\w+(?:ed|en)\b)", "It is ", text)
            if follows_the_name and (pronoun := _IT.match(text)):
                text = name + text[pronoun.end() :]
            follows_the_name = bool(named.match(text))
            # A sentence that lacks the name is likely to lean on the one before, or on an example.
            is_general = place == 0 and in_overview and _is_general(text)
            if _stands_alone(text, block, named) and (named.search(text) or is_general):
                found.setdefault(text, Sentence(text, line, written))
    return list(found.values())


def tagline(blocks: Sequence[Block], name: str) -> str:
    """Find the line that sums the project up, ahead of the first section. It needs no verb."""
    named = name_pattern(name)
    for block, headings in _about_the_product(blocks, named):
        text = next((text for text, _ in _split(block)), "")
        text = text.removesuffix(":") if named.match(text) else text
        is_prose = text.count(" ") > 2 and not (block.in_list or text.endswith((":", "?")))
        if is_prose and not (headings or _CONTINUES.match(text)) and _is_own_statement(text, block):
            return text
    return ""


def _about_the_product(
    blocks: Sequence[Block], named: re.Pattern[str]
) -> Iterator[tuple[Block, list[str]]]:
    """Yield each paragraph with the headings over it, unless one of them is off topic."""
    first = next((block for block in blocks if block.level), None)
    title = first if first and named.search(first.text) else None
    headings: list[Block] = []
    for block in blocks:
        if block.level and block is not title:
            headings = [*(each for each in headings if each.level < block.level), block]
        elif not (block.level or _APPEAL.search(block.text)):
            texts = [each.text.strip() for each in headings]
            if not any(map(_OTHER_SECTION.search, texts)):
                yield block, texts


def _split(block: Block) -> Iterator[tuple[str, int]]:
    """Yield each sentence, with the line where it starts."""
    paragraph, line = block.text, block.line
    starts = [0, *(found.end() for found in _BREAK.finditer(paragraph)), len(paragraph)]
    for start, end in pairwise(starts):
        written = paragraph[start:end]
        if text := " ".join(written.split()):
            text = _DECORATION.sub("", text) if len(text) < 2 * _LONGEST else text
            yield text, line + written.count("\n", 0, len(written) - len(written.lstrip()))
        line += written.count("\n")


def _is_own_statement(text: str, block: Block) -> bool:
    """Whether it is the project speaking of its product, in words that need no link to be read."""
    links = [link for link in block.links[:50] if link.strip() and link.strip() in text]
    return (
        len(text.encode()) >= _SHORTEST
        and len(text) <= _LONGEST
        and text.isprintable()
        and not (_QUOTED.search(text) or _QUOTED.search(block.text.strip()[:1]))
        and not (_FIRST_PERSON.search(text) or _OTHER_SUBJECT.search(text))
        and not (_HOUSEKEEPING.search(text) and not _DEFINITION.match(text))
        and sum(map(len, links)) < len(text) / 2
        and not (links and _FURTHER_READING.search(text))
    )


def _stands_alone(text: str, block: Block, named: re.Pattern[str]) -> bool:
    starts_with_name = bool(named.match(text))
    return (
        _is_own_statement(text, block)
        and text.endswith((".", "!", "。"))
        and not text.endswith("...")
        and not re.match(r"(?:\S+ ){0,3}(?:\S+:|[-–—]) ", text)  # It is a caption.
        and (text.count(" ") > 2 or text.endswith("。"))
        and text.count("(") == text.count(")")
        and (starts_with_name or bool(_VERB.search(text) and text[0].isupper() and text[-1] != "!"))
        and not (_CONTINUES.match(text) or _POINTS_ELSEWHERE.search(text))
    )


def _is_general(text: str) -> bool:
    return not _ADDRESSES_THE_READER.search(text) and not re.search(
        r"^If\b|\b(?:it|them|also)\b", text
    )
