"""The forms in which texts are compared."""

from unicodedata import normalize

import regex

_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cf}]")
_ACCENT = regex.compile(r"\p{Script=Inherited}")
_SPACE_OR_DASH = regex.compile(r"[\s\p{Dash}]+")
_STRAIGHT_QUOTES = str.maketrans("‘’ʼ“”", "'''\"\"")


def normalised(text: str) -> str:
    """Without differences of case, Unicode form or spacing. Equal texts say the same thing."""
    return " ".join(normalize("NFKC", normalize("NFKC", text).casefold()).split())


def visible(text: str) -> str:
    """What a reader sees: one Unicode form, single spaces, and no invisible characters."""
    return " ".join(normalize("NFKC", _INVISIBLE.sub("", text)).split())


def skeleton(text: str) -> str:
    """The visible text without case, accents or styles of dash and quote, to hunt for a phrase."""
    letters = _ACCENT.sub("", normalize("NFKD", visible(text).casefold()))
    return _SPACE_OR_DASH.sub(" ", normalize("NFC", letters)).translate(_STRAIGHT_QUOTES).strip()
