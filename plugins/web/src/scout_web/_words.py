"""The language of a search, and the words that a post is found by."""

import re
from collections.abc import Sequence

import regex

from scout_keywords.internal import Finder, fold

_TERM = re.compile(r'(-?)(?:["“”„]([^"“”„]*)["“”„]?|(\S+))')
# Each of these is a word, so that a run of them is a phrase, which is found inside a longer run.
_UNSPACED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Bopomofo}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}"
    r"\p{Myanmar}\p{Tibetan}\p{So}]"
)
_LANGUAGE = re.compile(r"(?<=\b[a-z])(?:\+\+|#)")


def words(text: str) -> str:
    """The text as it is indexed, by the rules for keywords: C is neither C++ nor C#."""
    text = fold(text)
    if "++" in text or "#" in text:
        text = _LANGUAGE.sub(lambda found: "sharp " if found[0] == "#" else "plusplus ", text)
    return text if text.isascii() else _UNSPACED.sub(r" \g<0> ", text)


def terms_of(query: str, *, excluded: bool = False) -> list[str]:
    """The words and "quoted phrases" that a query asks for or, after a minus, rules out."""
    found = _TERM.findall(query)
    return [term for minus, *forms in found if bool(minus) == excluded for term in forms if term]


def spans(terms: Sequence[str], text: str) -> tuple[tuple[int, int], ...]:
    """Where in a text those terms stand."""
    stems = tuple(fold(term.rstrip("*")) for term in terms if term.endswith("*"))
    begun = [word for word in re.findall(r"\w+", text) if fold(word).startswith(stems)]
    wanted = [term for term in (*terms, *begun) if re.search(r"\w", term)]
    return tuple(Finder(dict.fromkeys(wanted)).spans(text)) if wanted else ()


def expression(query: str) -> str:
    """The query for FTS5. Every term is quoted, so that nothing typed is read as its syntax."""

    def phrases(terms: Sequence[str]) -> list[str]:
        quoted = ('"{}"'.format(re.sub('["\0]', " ", words(term))) for term in terms)
        return [each + "*" * term.endswith("*") for each, term in zip(quoted, terms, strict=True)]

    wanted = " ".join(phrases(terms_of(query))) or '""'
    return " NOT ".join([f"({wanted})", *phrases(terms_of(query, excluded=True))])
