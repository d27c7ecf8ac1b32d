"""Reads freely edited text back into segments, so that it faces the same rules as a draft."""

import re
from collections import defaultdict
from collections.abc import Iterator

from attrs import frozen

from scout_core import Dossier, Draft, Platform, Segment, Violation

from ._content import ContentCheck
from ._links import canonical
from ._text import normalised

_SENTENCE_END = re.compile(r"(?<=[.!?。！？]) ")

type Words = tuple[str, ...]


@frozen
class CheckedText:
    draft: Draft
    """This is the text as segments. The writer's own words are a declarative with no `fact_id`."""
    violations: tuple[Violation, ...]


def check_text(text: str, dossier: Dossier, platform: Platform) -> CheckedText:
    """Give the content gate's verdict on text as it would be pasted."""
    text = text.replace("\r\n", "\n").strip()  # A browser sends a form's line breaks as CRLF.
    disclosure = ("framing", normalised(dossier.disclosure))  # It is no part of a draft's segments.
    found = _segments(text.split(), dossier)
    segments = tuple(each for each in found if (each.type, normalised(each.text)) != disclosure)
    types = {segment.type for segment in segments}
    if "question" in types:
        draft = Draft("engage" if types & {"declarative", "resource"} else "ask", segments)
    else:
        draft = Draft("answer", segments)
    return CheckedText(draft, tuple(ContentCheck(draft, text, dossier, platform).violations()))


def _segments(words: list[str], dossier: Dossier) -> Iterator[Segment]:
    """At each word, take the longest wording of the dossier's that starts there."""
    wordings = _wordings(dossier)
    links = {canonical(each.canonical_url): each.id for each in dossier.resources}
    links.pop(None, None)
    keys = tuple(map(normalised, words))
    own_from = at = 0
    while at < len(words):
        for wording, known in wordings.get(keys[at], ()):
            said = words[at : at + len(wording)]
            if keys[at : at + len(wording)] != wording:
                continue
            if known.type != "resource":
                segment = Segment(known.type, " ".join(said), known.fact_id)
                break
            if canonical(said[-1]) in links:  # Unlike a word, a path has a case.
                segment = known
                break
        else:
            if (resource_id := links.get(canonical(words[at]))) is None:
                at += 1
                continue
            said, segment = [words[at]], Segment("resource", resource_id=resource_id)
        yield from _own_words(words[own_from:at])
        yield segment
        own_from = at = at + len(said)
    yield from _own_words(words[own_from:])


def _wordings(dossier: Dossier) -> dict[str, list[tuple[Words, Segment]]]:
    """Index all that the dossier lets a reply say by its first word, with the longest first."""
    segments = [
        *(
            Segment("declarative", text, fact.id)
            for fact in dossier.facts
            for text in fact.phrasings
        ),
        *(Segment("resource", resource_id=resource.id) for resource in dossier.resources),
        *(Segment("framing", text) for text in (*dossier.framings, dossier.disclosure)),
    ]
    spelt = [(tuple(map(normalised, each.render(dossier).split())), each) for each in segments]
    wordings = defaultdict(list)
    for wording, segment in sorted(spelt, key=lambda pair: -len(pair[0])):
        if wording:
            wordings[wording[0]].append((wording, segment))
    return wordings


def _own_words(words: list[str]) -> Iterator[Segment]:
    for sentence in filter(None, _SENTENCE_END.split(" ".join(words))):
        yield Segment("question" if sentence.endswith("?") else "declarative", sentence)
