"""Evidence from a post's words when it has no keyword: near misses, and the description's words."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from scout_keywords.internal import fold

_WORD = re.compile(r"[^\W_]+[+#]*")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[a-zA-Z])(?=\d)")
_ENDING = re.compile(r"(?<=\w{3})(?:ings?|ed|e?s|e)\b")

_NEAR_MISS = 0.15
_MOST_FROM_CUES = 0.2


def words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def stem(words: str) -> str:
    """Drop the commonest English endings."""
    return _ENDING.sub("", words)


@lru_cache(maxsize=8)  # A post's projects come one after another.
def _read(text: str) -> tuple[str, frozenset[str]]:
    """The folded text, and its stems, with `NHibernate` also read as two words."""
    folded, parted = fold(text), _HUMP.sub(" ", text)
    both = folded if parted == text else f"{folded} {fold(parted)}"
    return folded, frozenset(_WORD.findall(stem(both)))


def stems(text: str) -> frozenset[str]:
    """The text's words, without case, accents or English endings."""
    return _read(text)[1]


class Wording:
    def __init__(
        self, keywords: Sequence[str], names: Sequence[str], cues: Mapping[str, float]
    ) -> None:
        """`names` are the keywords so unusual that they count even inside a longer word."""
        self._keywords = [stems for each in keywords if (stems := set(map(stem, words(each))))]
        self._names = [fold(name).replace(" ", "") for name in names if len(name) > 4]
        self._cues = {stem(word): weight for word, weight in cues.items() if weight > 0}

    def evidence(self, text: str) -> float:
        folded, stems = _read(text)
        is_near = any(map(stems.issuperset, self._keywords)) or any(
            name in folded for name in self._names
        )
        cues = sum(self._cues[each] for each in sorted(stems & self._cues.keys()))
        return _NEAR_MISS * is_near + min(cues, _MOST_FROM_CUES)
