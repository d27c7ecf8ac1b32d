"""Finds requests that a state holds word for word. Answering those shows no understanding."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from ._state import State

_SENTENCE = 20
"""A shorter text is taken for a feature, such as a colour, which a state may fairly mention."""


def stated(requests: Sequence[Any], state: State) -> list[bool]:
    """For each request, whether the state holds it whole, or holds a sentence that only it has."""
    held = b"\0".join(file.content for file in state.values())
    sentences = [{text for text in _texts(each) if len(text) >= _SENTENCE} for each in requests]
    distinct = {json.dumps(each): own for each, own in zip(requests, sentences, strict=True)}
    uses = Counter(text for own in distinct.values() for text in own)
    return [
        any(_holds(held, part) for part in [request, *(text for text in own if uses[text] == 1)])
        for request, own in zip(requests, sentences, strict=True)
    ]


def _holds(held: bytes, value: Any) -> bool:
    spellings = {
        json.dumps(value, sort_keys=True, ensure_ascii=escaped, separators=separators)
        for escaped in (True, False)
        for separators in ((",", ":"), (", ", ": "))
    }
    if isinstance(value, str):
        spellings = {value, *(each[1:-1] for each in spellings)}
    encoded = (each.encode(errors="replace") for each in spellings)
    return any(
        len(each) >= _SENTENCE or re.search(rb"(?<!\w)%b(?!\w)" % re.escape(each), held)
        for each in encoded
        if each in held
    )


def _texts(content: Any) -> Iterator[str]:
    if isinstance(content, str):
        yield content
    elif isinstance(content, dict | list):
        for part in content.values() if isinstance(content, dict) else content:
            yield from _texts(part)
