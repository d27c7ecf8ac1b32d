"""Reduces text to what matters for matching, and says where its words begin and end."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

# The accents of alphabets, and the optional vowels of Hebrew and Arabic. Other marks, such as
# those of Devanagari, Thai and kana, make a different word. Variation selectors come last.
_IGNORED_MARK = re.compile(
    "[\u0300-\u036f\u0591-\u05c7\u0610-\u061a\u064b-\u065f\u0670\u1ab0-\u1aff\u1dc0-\u1dff"
    "\u20d0-\u20ff\ufe20-\ufe2f\ufe00-\ufe0f\U000e0100-\U000e01ef]"
)
# What Unicode does not decompose, though a reader takes it for an accent or a typeface.
_PLAIN = str.maketrans("øØłŁđĐħĦı‘’ʼ“”‐‒–−", "oOlLdDhHi'''\"\"----")
_NOT_LETTERS = "™℠"
# Korean has spaces, but joins its particles to the word before.
_UNSPACED_SCRIPTS = (
    "BOPOMOFO", "CJK", "HANGUL", "HIRAGANA", "IDEOGRAPHIC", "KATAKANA", "KHMER", "LAO", "MYANMAR",
    "THAI", "TIBETAN",
)  # fmt: skip


class _Bare(dict[int, str]):
    """A table for `str.translate` that fills itself as it meets characters."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if not code or unicodedata.category(character) == "Cs":
            bare = "\N{REPLACEMENT CHARACTER}"  # As in a stored post.
        elif character in _NOT_LETTERS:
            bare = character
        else:
            parts = unicodedata.normalize("NFKD", character).translate(_PLAIN)
            bare = "".join(" " if part.isspace() else part for part in parts if not _ignored(part))
        self[code] = bare
        return bare


def _ignored(character: str) -> bool:
    category = unicodedata.category(character)
    return category == "Cf" or (category[0] == "M" and bool(_IGNORED_MARK.match(character)))


BARE = _Bare()
_NEGATION = re.compile(r"n't\b", re.IGNORECASE)
_ELISION = re.compile(r"[a-z]'", re.IGNORECASE)
_SPACES = re.compile("  +")


def fold(text: str, *, keep_case: bool = False) -> str:
    """Drop case, accents, width and invisible characters, and make all white space one space."""
    bare = text if text.isascii() and text.isprintable() else text.translate(BARE)
    if "  " in bare:
        bare = _SPACES.sub(" ", bare)
    return bare if keep_case else bare.casefold()


def origins(text: str, *, keep_case: bool = False) -> list[int]:
    """For each character of the folded text, the index of the one that it came from."""
    if text.isascii() and len(fold(text)) == len(text):
        return list(range(len(text)))
    indexes: list[int] = []
    previous = ""
    for index, character in enumerate(text):
        bare = BARE[ord(character)]
        for part in bare if keep_case else bare.casefold():
            if not part == previous == " ":
                indexes.append(index)
            previous = part
    return indexes


def is_whole(folded: str, start: int, end: int) -> bool:
    """Whether a span of folded text is whole words, and not part of a longer one."""
    first, last = folded[start], folded[end - 1]
    if start and _needs_gap(first) and _is_spaced_letter(folded[start - 1]):
        return False
    if not (after := folded[end : end + 1]):
        return True
    if _completes_letter(after):
        return False
    if end - start == 1 and first.isascii() and folded.startswith(("++", "#"), end):
        return False  # C is neither C++ nor C#.
    if last in "+#" and after.isdigit():
        return True  # C++17 is C++.
    return not (_needs_gap(last) and _is_spaced_letter(after))


def is_contracted(folded: str, start: int, end: int, is_capital: Callable[[int], bool]) -> bool:
    """Whether a span is only a piece of a contraction, as in `j'ai`, `we'll` and `don't`.

    A name can follow an article, as in `d'acme` and `l'AI`. `is_capital` takes an index.
    """
    if _NEGATION.match(folded, end - 1):
        return True
    if end - start > 2 or not _ELISION.fullmatch(folded, max(start - 2, 0), start):
        return False
    return not (folded[start - 2] in "dluDLU" and is_capital(start))


def _needs_gap(edge: str) -> bool:
    """Punctuation does, so `.NET` is not in `example.net`. An emoji does not."""
    return edge.isascii() or _is_spaced_letter(edge)


@cache
def _is_spaced_letter(character: str) -> bool:
    is_letter = unicodedata.category(character)[0] in "LMN"
    return is_letter and not unicodedata.name(character, "").startswith(_UNSPACED_SCRIPTS)


def _completes_letter(character: str) -> bool:
    """A mark, or the vowel or final consonant of a Korean syllable."""
    return unicodedata.category(character)[0] == "M" or "\u1160" <= character <= "\u11ff"
