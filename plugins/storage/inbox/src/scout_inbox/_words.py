"""Parses searches, and prepares the words that a post is found by."""

import re
from collections.abc import Sequence

import regex

from scout_keywords.api import Finder, fold

CREATE_TABLE = """
    PRAGMA temp_store = memory;
    DROP TABLE IF EXISTS posts;
    CREATE VIRTUAL TABLE posts USING fts5(
        text, about, tags, content='', columnsize=0,
        tokenize="unicode61 remove_diacritics 0 categories 'L* N* M* So'"
    )
"""
ANY_POST = "post"
"""Every row has this tag, since FTS5 can only leave words out of some other match."""

# A pasted flag, such as --jobs or -j, is looked for. Any other leading minus rules a term out.
_TERM = re.compile(r'(-(?!-|[A-Za-z0-9]?(?:\s|$)))?(?:["“”„]([^"“”„]*)["“”„]?|(\S+))')
# Each of these is a word, so that a run of them is a phrase, which is found inside a longer run.
_UNSPACED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Bopomofo}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}"
    r"\p{Myanmar}\p{Tibetan}\p{So}]"
)
_LANGUAGE = re.compile(r"(?<=\b[a-z])(?:\+\+|#)")


def words(text: str) -> str:
    """Return the text as it is indexed. As with keywords, C is neither C++ nor C#."""
    text = fold(text)
    if "++" in text or "#" in text:
        text = _LANGUAGE.sub(lambda found: "sharp " if found[0] == "#" else "plusplus ", text)
    return text if text.isascii() else _UNSPACED.sub(r" \g<0> ", text)


def about(author: str, links: Sequence[str] | None) -> str:
    """Return the words of a post's author and links, which are searched too."""
    return words(" ".join([author, *(links or ())]))


def highlights(query: str, text: str) -> tuple[tuple[int, int], ...]:
    """Return the start and end of each stretch of the text that the query asks for."""
    terms = _terms(query)
    stems = tuple(fold(term.rstrip("*")) for term in terms if term.endswith("*"))
    begun = [word for word in re.findall(r"\w+", text) if fold(word).startswith(stems)]
    wanted = [term.lstrip("-") for term in (*terms, *begun) if re.search(r"\w", term)]
    return tuple(Finder(dict.fromkeys(wanted)).spans(text)) if wanted else ()


def fragments(query: str) -> list[str]:
    """Return the runs of letters and digits that the `words` of every match must contain."""
    return re.findall(r"[^\W_]+", words(" ".join(_terms(query))))


def expression(query: str) -> str:
    """Return the query for FTS5. Every term is quoted, so that nothing typed is read as syntax."""

    def phrase(term: str) -> str:
        return '"{}"'.format(re.sub('["\0]', " ", words(term))) + "*" * term.endswith("*")

    wanted, unwanted = (list(map(phrase, _terms(query, excluded=side))) for side in (False, True))
    if unwanted and not wanted:
        found = f"tags: {ANY_POST}"
    else:
        found = "{text about}: (" + (" ".join(wanted) or '""') + ")"
    return "(" + " NOT ".join([found, *(f"{{text about}}: {each}" for each in unwanted)]) + ")"


def _terms(query: str, *, excluded: bool = False) -> list[str]:
    """Return the words and phrases that a query asks for or, after a minus, rules out."""
    found = _TERM.findall(query)
    return [term for minus, *forms in found if bool(minus) == excluded for term in forms if term]
