"""The forms in which texts are compared."""

from unicodedata import normalize

import regex

_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cf}]")
_ACCENT = regex.compile(r"\p{Script=Inherited}")
_SPACE_OR_DASH = regex.compile(r"[\s\p{Dash}]+")
_STRAIGHT_QUOTES = str.maketrans("‘’ʼ“”", "'''\"\"")


def normalised(text: str) -> str:
    """Remove differences of case, Unicode form and spacing, which do not change the meaning."""
    return " ".join(normalize("NFKC", normalize("NFKC", text).casefold()).split())


def visible(text: str) -> str:
    """Return what a reader sees: one Unicode form, single spaces, and no invisible characters."""
    return " ".join(normalize("NFKC", _INVISIBLE.sub("", text)).split())


def skeleton(text: str) -> str:
    """Remove case, accents and styles of dash and quote too, so that no phrase can hide."""
    letters = _ACCENT.sub("", normalize("NFKD", visible(text).casefold()))
    return _SPACE_OR_DASH.sub(" ", normalize("NFC", letters)).translate(_STRAIGHT_QUOTES).strip()
