"""A post's words as hashed features. After any change here, fit the shipped weights again."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise, repeat
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ._cues import CUES
from ._phrases import phrases_in

BUCKETS = 2**15

_PROJECT = "_project_"
_HEAD, _TAIL = 900, 300
_ADDRESS = re.compile(r"https?://\S+|@(?<!\S@)[\w.-]+")
_APOSTROPHE = re.compile("['\N{RIGHT SINGLE QUOTATION MARK}]")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_TOKEN = re.compile(r"\w+|[?!:\n\u2600-\u27bf\U0001f300-\U0001faff]|\.(?!\w)")
_SENTENCE_ENDS = frozenset(".?!\n")


class Features(NamedTuple):
    """A sparse vector. A bucket may be listed twice, and its values then add up."""

    buckets: NDArray[np.int32]
    values: NDArray[np.float32]
    form: int
    """1 for a report with a title, and 0 for a remark. The two are weighed differently."""

    def particular(self) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
        """The buckets and values without the constant, and without the copies for the form."""
        half = len(self.buckets) // 2 - 1
        return self.buckets[:half], self.values[:half]


def features(text: str, names: tuple[str, ...] = ()) -> Features:
    """`names` are the project's. Each group of features has a fixed length, whatever the post's."""
    words = _words(text, names)
    cued = list(map(CUES.get, words, words))
    opening = next((n for n, word in enumerate(words) if word in _SENTENCE_ENDS and n > 2), _HEAD)
    line = f" . {' '.join(words)} . ".replace("\n", ".")
    groups: list[tuple[float, Iterable[str]]] = [
        (1.3, grams := _grams(words)),
        (0.75, _grams(words[: opening + 1]) if opening + 1 < len(words) else grams),
        (0.6, _cues_in_context(cued)),
        (0.7, _cues_alone(cued)),
        (1.2, phrases_in(line)),
    ]
    hashes: list[int] = []
    values, counts = [], []
    for seed, (length, group) in enumerate(groups):
        distinct = dict.fromkeys(group)
        hashes += map(crc32, map(str.encode, distinct), repeat(seed))
        values.append(length * max(len(distinct), 4) ** -0.5)
        counts.append(len(distinct))
    # Each feature, and a constant, counts twice: for all posts, and for posts of this form.
    form = int("\n\n" in text.replace("\r", "") and len(words) > 20)
    shared = np.array([*hashes, 0], np.uint32)
    buckets = np.concatenate([shared, (shared >> 15) + (form + 1)]) % BUCKETS
    repeated = np.array([*values, 1] * 2, np.float32).repeat([*counts, 1] * 2)
    return Features(buckets.view(np.int32), repeated, form)


def _words(text: str, names: tuple[str, ...]) -> list[str]:
    if len(text) > _HEAD + _TAIL:  # A long post says what it wants at its start or its end.
        text = f"{text[:_HEAD]}\n{text[-_TAIL:]}"
    text = _ADDRESS.sub(" ", _folded(text))
    if names:
        # Leaving for another tool and arriving from one differ only in where the name stands.
        text = _any_of(names).sub(f" {_PROJECT} ", text)
    return _TOKEN.findall(_NUMBER.sub("0", _APOSTROPHE.sub("", text)).strip())


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


@lru_cache(maxsize=1024)
def _any_of(names: tuple[str, ...]) -> re.Pattern[str]:
    longest_first = sorted(map(_folded, names), key=len, reverse=True)
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)")


def _grams(words: list[str]) -> list[str]:
    return [*words, *map(" ".join, pairwise(["\n", *words, "$"]))]


def _cues_alone(cued: list[str]) -> list[str]:
    ends = [f"^{cued[0]}", f"{cued[-1]}$"] if cued else []
    return [*ends, *(word for word in cued if word[0] in "<?!")]


def _cues_in_context(cued: list[str]) -> Iterator[str]:
    """Each cue with the word on either side, and with any cue shortly before it."""
    padded = ["\n", *["\n" if word == "." else word for word in cued], "$"]
    earlier, earlier_place = "", 0
    for place, word in enumerate(padded):
        if word[0] in "<?!" or word == _PROJECT:
            yield word
            yield f"{padded[place - 1]} {word}"
            yield f"{word} {padded[place + 1]}"
            if earlier and place - earlier_place <= 4:
                yield f"{earlier} ... {word}"
                yield f"{earlier} ... {padded[place - 1]} {word}"
            earlier, earlier_place = word, place
