"""A page's passages as the columns that store them, and back."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from scout_core import canonical_json, sha256

from ._passages import Paragraph, Passage, text_of
from ._terms import terms

if TYPE_CHECKING:
    from scout_embedding.api import Embedder

HALF, WHOLE = np.dtype("<f2"), np.dtype("<u4")


def model_of(embedder: "Embedder | None") -> str:
    if embedder is None:
        return ""
    hashes = {name: pin for name, pin in embedder.pins.items() if name != "embedding_model"}
    return sha256(canonical_json(hashes or dict(embedder.pins)))[:16]


def columns(passages: Sequence[Passage], vectors: Mapping[str, bytes] | None) -> dict[str, Any]:
    """`vectors` has one for each of the passages' `embedded_texts`."""
    layout: list[tuple[int, int]] = []
    found: list[int] = []
    for passage in passages:
        for place, excerpt in enumerate(passage.excerpts):
            # Its own heading counts twice, and both count once for the whole passage.
            headings = "" if place else f"{_context(passage)} {passage.heading} "
            found += (own := terms(headings + text_of(excerpt)))
            layout.append((place, len(own)))
    return {
        "passages": [
            [each.headings, each.anchor, [[p.text, p.is_code] for p in each.paragraphs]]
            for each in passages
        ],
        "passage_count": len(passages),
        "layout": np.array(layout, WHOLE).tobytes(),
        "terms": np.array(found, WHOLE).tobytes(),
        "vectors": b"".join(vectors[text] for text in embedded_texts(passages)) if vectors else b"",
    }


def stored_passages(stored: Any) -> list[Passage]:
    return [
        Passage(tuple(headings), anchor, tuple(Paragraph(*each) for each in paragraphs))
        for headings, anchor, paragraphs in stored
    ]


def vectors_by_text(passages: Sequence[Passage], vectors: bytes) -> dict[str, bytes]:
    texts = list(embedded_texts(passages))
    width = len(vectors) // max(len(texts), 1)
    return {text: vectors[row * width : (row + 1) * width] for row, text in enumerate(texts)}


def embedded_texts(passages: Sequence[Passage]) -> Iterator[str]:
    for passage in passages:
        for excerpt in passage.excerpts:
            yield f"{_context(passage)}\n{text_of(excerpt)}".strip()


def _context(passage: Passage) -> str:
    """The page's title and the nearest two headings, which an excerpt seldom repeats."""
    return " ".join(dict.fromkeys(passage.headings[:1] + passage.headings[-2:]))
