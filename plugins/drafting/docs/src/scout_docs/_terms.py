"""The words of a text that say what it is about, as numbers that are cheap to store and compare."""

import re
from functools import lru_cache
from itertools import pairwise
from unicodedata import normalize
from zlib import crc32

import snowballstemmer  # type: ignore[import-untyped]

_FILLER = """
a about also am an and any anybody anyone are as at be been but by can could d did do does doesn don
for from had has have hello hey hi how i if in is isn it its just know ll m me my of on or our
please re really s should so some t thanks that the there these they this those to us ve was we were
what when where which who why will with would you your
"""
_STOP_WORDS = frozenset(_FILLER.split())
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"([{_UNSPACED}]+)|[^\W{_UNSPACED}]{{1,60}}")
_PART = re.compile(r"_+|(?<=[a-z])(?=[A-Z])")
_NOISE = re.compile(r"https?://\S+|[\u0300-\u036f]")


def terms(text: str) -> list[int]:
    """In order, with repeats. Scripts without spaces give pairs of letters."""
    found: list[int] = []
    for word in _WORD.finditer(_NOISE.sub("", normalize("NFKD", text))):
        if word[1]:
            found += (crc32((first + second).encode()) for first, second in pairwise(word[1]))
        else:
            found += _terms_of(word[0])
    return found


@lru_cache(maxsize=50_000)
def _terms_of(word: str) -> tuple[int, ...]:
    """`max_tasks` and `maxTasks` count as themselves, and as their parts."""
    forms = dict.fromkeys(each.casefold() for each in (word, *_PART.split(word)) if each)
    stemmer = snowballstemmer.stemmer("english")  # A stemmer is not thread-safe.
    return tuple(crc32(stemmer.stemWord(f).encode()) for f in forms if f not in _STOP_WORDS)
