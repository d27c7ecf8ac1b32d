"""What a search of the docs gives."""

import re
from typing import Any

from attrs import frozen

from ._links import with_anchor
from ._passages import Passage, sentences, text_of

_FAQ_LABEL = re.compile(r"^A(?:nswer)?: ")


@frozen(kw_only=True)
class Suggestion:
    """A passage of the docs. Nobody has accepted it, and all of it is hostile text."""

    id: str
    """Its source and anchor, and a hash of its words. A fact keeps this as its `passage`."""
    source: str
    """The file's path inside the docs, or the page's on the site."""
    url: str
    """With its anchor. Empty if the dossier does not say where the docs are published."""
    heading: str
    text: str
    """The part of the passage that fits the question best."""
    sentences: tuple[str, ...]
    """All the prose of the passage, from which a fact may be made."""

    @property
    def title(self) -> str:
        return self.heading or self.source

    def says(self, text: str) -> bool:
        """Whether the text is some of its sentences in order, or a run of its words."""
        rest = text
        for sentence in self.sentences:
            rest = rest.removeprefix(sentence).lstrip()
        return not rest or text in " ".join(self.sentences)


@frozen
class Answer:
    post_id: str
    confident: bool = False
    """Whether the first passage is likely to be the right one."""
    passages: tuple[Suggestion, ...] = ()
    """Up to three, best first."""

    def row(self) -> dict[str, Any]:
        """The form that `answer --json` prints."""
        passages = [
            {
                "id": each.id,
                "source": each.source,
                "url": each.url or None,
                "heading": each.heading,
                "text": each.text,
            }
            for each in self.passages
        ]
        return {"post_id": self.post_id, "confident": self.confident, "passages": passages}


def outlook(answer: Answer) -> str:
    """How far to trust the passages, as a clause."""
    if answer.confident:
        return "the first passage likely answers it"
    return "the nearest passages, which may not answer it" if answer.passages else "nothing fits"


def suggestion(source: str, url: str, passage: Passage, excerpt: int = 0) -> Suggestion:
    prose = (_FAQ_LABEL.sub("", each.text) for each in passage.paragraphs if not each.is_code)
    return Suggestion(
        id=f"{source}#{passage.anchor.replace('#', '')}@{passage.digest}",
        source=source,
        url=with_anchor(url, passage.anchor),
        heading=passage.heading,
        text=text_of(passage.excerpts[excerpt]),
        sentences=tuple(sentence for text in prose for sentence in sentences(text)),
    )
