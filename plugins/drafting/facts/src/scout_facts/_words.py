"""Matching by shared words, which needs no model."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from unicodedata import normalize

_FILLER = """
a about also am an and any anybody anyone are as at be been but by can could d did do does for from
had has have hello hey hi how i if in is it its just know ll m me my of on or our please re really s
should so some t thanks that the there these they this those to us ve was we were what when where
which who why will with would you your
"""
_STOP_WORDS = frozenset(_FILLER.split())
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"([{_UNSPACED}]+)|[^\W{_UNSPACED}]{{1,40}}")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|[\n。！？]")
_NOISE = re.compile(r"https?://\S+|[\u0300-\u036f]")

type Terms = frozenset[str]


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    import snowballstemmer  # type: ignore[import-untyped]  # It loads every language.

    return str(snowballstemmer.stemmer("english").stemWord(word))  # A stemmer is not thread-safe.


def terms(text: str) -> Terms:
    """Stem the words that carry meaning. Scripts without spaces give pairs of letters."""
    found: set[str] = set()
    for word in _WORD.finditer(_NOISE.sub("", normalize("NFKD", text).casefold())):
        if word[1]:
            found.update(map("".join, pairwise(word[1])))
        elif word[0] not in _STOP_WORDS:
            found.add(_stem(word[0]))
    return frozenset(found)


def sentence_terms(text: str) -> list[Terms]:
    return [found for sentence in _SENTENCE_END.split(text) if (found := terms(sentence))]


class WordIndex:
    """Compares sets of terms by cosine. A term counts for more the fewer topics have it."""

    def __init__(self, topics: Sequence[Sequence[Terms]]) -> None:
        """Takes, for each topic, the terms of each of its texts."""
        self._count = len(topics)
        self._spread = Counter(term for each in topics for term in frozenset().union(*each))
        self._postings: dict[str, list[tuple[tuple[int, int], float]]] = defaultdict(list)
        for topic, each in enumerate(topics):
            for place, text in enumerate(each):
                for term, weight in self._unit(text):
                    self._postings[term].append(((topic, place), weight))

    def overlap(self, sentences: Sequence[Terms]) -> list[float]:
        """Give each topic its best text's cosine to the whole post or to one of its sentences."""
        best = [0.0] * self._count
        whole: Terms = frozenset().union(*sentences)
        # One word, such as "Server?", says too little to stand for a longer post.
        for part in {whole, *(each for each in sentences if len(each) > 1)}:
            cosines: dict[tuple[int, int], float] = defaultdict(float)
            for term, weight in self._unit(part):
                for text, other in self._postings.get(term, ()):
                    cosines[text] += weight * other
            for (topic, _), cosine in cosines.items():
                best[topic] = max(best[topic], cosine)
        return best

    def _unit(self, text: Terms) -> Iterator[tuple[str, float]]:
        ordered = sorted(text)  # So that sums round the same way in every process.
        # A term that the dossier lacks counts like its rarest, and no more.
        weights = [math.log(1 + (self._count + 1) / (self._spread[t] or 1)) for t in ordered]
        length = math.hypot(*weights)
        return ((term, weight / length) for term, weight in zip(ordered, weights, strict=True))


def confidence(overlap: Sequence[float]) -> list[float]:
    """Give each topic a rough chance that it is the right one, from words alone."""
    second, first = sorted([0.0, 0.0, *overlap])[-2:]
    odds = (8.6 * each - 4.8 * (second if each == first else first) - 3 for each in overlap)
    return [1 / (1 + math.exp(-each)) for each in odds]
