"""Rules out most posts of a firehose, in a time that barely depends on the number of keywords."""

from collections.abc import Iterable
from functools import cache

from ahocorasick_rs import AhoCorasick, BytesAhoCorasick, Implementation

from ._folding import fold

# An outline keeps the ASCII letters and digits of a text, in lower case, with spaces for the rest.
# Between spaces, a word of an outline is a whole word, so no match needs a second look in Python.
_OUTLINE = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256)).lower()
_ASCII = bytes(range(128))
_FEW = 16
"""To replace this many characters, one by one, is quicker than to fold a whole text."""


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
        self._other_characters = {each for word in others for each in word if not each.isascii()}

    def passes(self, text: str) -> bool:
        """False only if none of the keywords is in the text."""
        encoded = f" {text} ".encode(errors="replace")
        beyond_ascii: Iterable[str] = ()
        if not text.isascii():
            beyond_ascii = set(encoded.translate(None, _ASCII).decode())
            if len(latin := list(filter(_changes_outline, beyond_ascii))) > _FEW:
                encoded = f" {fold(text)} ".encode()
            else:
                for character in latin:
                    encoded = encoded.replace(character.encode(), _folded(character))
        if self._find_needles(encoded.translate(_OUTLINE)):
            return True
        if not self._find_others:
            return False
        is_possible = self._has_symbols or self._other_characters & set(fold("".join(beyond_ascii)))
        return bool(is_possible and self._find_others(fold(text)))


@cache
def _folded(character: str) -> bytes:
    return fold(character).encode()


@cache
def _changes_outline(character: str) -> bool:
    """Whether folding makes it a letter or digit of ASCII, or nothing. Any other is a gap."""
    return not _folded(character).translate(_OUTLINE).isspace()
