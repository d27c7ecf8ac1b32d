"""Rules out most posts of a firehose, in a time that barely depends on the number of keywords."""

import re
from collections.abc import Iterable

from ahocorasick_rs import AhoCorasick, BytesAhoCorasick, Implementation

from ._folding import BARE, fold

# An outline keeps the ASCII letters and digits of a text, in lower case, with spaces for the rest.
# Between spaces, a word of an outline is a whole word, so no match needs a second look in Python.
_OUTLINE = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256)).lower()
# From the first character that is not ASCII to the last. Only that part needs the slow folding.
_BEYOND_ASCII = re.compile(r"[^\0-\x7f](?:.*[^\0-\x7f])?", re.DOTALL)


class Sieve:
    def __init__(self, keywords: Iterable[str]) -> None:
        needles, others = set[bytes](), set[str]()
        for keyword in filter(None, {fold(keyword).strip() for keyword in keywords}):
            match keyword.encode().translate(_OUTLINE).split():
                case []:
                    others.add(keyword)
                case [word]:
                    needles.add(b" %b " % word)
                case [first, second, *_]:
                    # Closing up the text's gaps would cost more than letting a wide one through.
                    needles |= {b" %b %b " % (first, second), b" %b  " % first}
        automaton = BytesAhoCorasick(needles, implementation=Implementation.DFA)
        self._find_needles = automaton.find_matches_as_indexes
        self._find_others = AhoCorasick(others).find_matches_as_indexes if others else None
        self._has_symbols = any(map(str.isascii, others))

    def passes(self, text: str) -> bool:
        """False only if none of the keywords is in the text."""
        is_ascii = text.isascii()
        bare = text if is_ascii else _BEYOND_ASCII.sub(_bare, text)
        if self._find_needles(f" {bare} ".encode().translate(_OUTLINE)):
            return True
        if self._find_others and (self._has_symbols or not is_ascii):
            return bool(self._find_others(fold(text)))
        return False


def _bare(part: re.Match[str]) -> str:
    return part[0].translate(BARE).casefold()
