"""What the spelling of a post shows, and the model cannot see."""

import re
from functools import lru_cache

import snowballstemmer  # type: ignore[import-untyped]

from scout_core import Case, Dossier
from scout_keywords.api import fold

from ._embedder import Embedder

_WORD = re.compile(r"[^\W_]+[+#]*")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[a-zA-Z])(?=\d)")


def words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    # A stemmer is not thread-safe, and is slow on a run of letters that is no word.
    return str(snowballstemmer.stemmer("english").stemWord(word[:40]))


@lru_cache(maxsize=1024)  # A batch's posts are read again for each project.
def _read(text: str) -> tuple[str, frozenset[str]]:
    """The folded text, and its words, with `NHibernate` also read as two."""
    folded, parted = fold(text), _HUMP.sub(" ", text)
    return folded, frozenset(
        _WORD.findall(folded if parted == text else f"{folded} {fold(parted)}")
    )


def stems(text: str) -> frozenset[str]:
    """The text's words, without case, accents or English endings."""
    return frozenset(map(stem, _read(text)[1]))


class Wording:
    def __init__(self, dossier: Dossier, embedder: Embedder) -> None:
        keywords = dossier.keywords + dossier.weak_keywords
        loose = [each.text for each in keywords if not each.case_sensitive]
        self._stems = [found for each in loose if (found := set(map(stem, words(each))))]
        self._beginnings = tuple({each[:3] for found in self._stems for each in found})
        self._rare = {k.text for k in keywords if embedder.pieces(k.text) > len(k.text.split())}
        # A long word that the model reads in pieces is rare enough to count inside another.
        long = (each for each in self._rare.intersection(loose) if len(each) > 4)
        self._infixes = [fold(each).replace(" ", "") for each in long]

        about = f"{dossier.title}. {dossier.description}"
        patterns = {each.text: _whole_word(each.text) for each in keywords}
        spellings = {text: pattern.findall(about) for text, pattern in patterns.items()}
        self._names = {
            text: patterns[text] for text in patterns if any(map(_has_capital, spellings[text]))
        }
        self._coined = {text for text in patterns if any(map(_HUMP.search, spellings[text]))}

    def is_near_miss(self, text: str) -> bool:
        """Whether the text has another form of a keyword, such as its plural."""
        folded, found = _read(text)
        # Stemming is slow, and a word with a keyword's stem begins as that does.
        found = frozenset(stem(word) for word in found if word.startswith(self._beginnings))
        return any(map(found.issuperset, self._stems)) or any(
            each in folded for each in self._infixes
        )

    def is_lowercase(self, case: Case) -> bool | None:
        """Whether the post never capitalises a keyword that the dossier does, as "go" for "Go".
        None if it has no such keyword."""
        names = (self._names[each] for each in case.hits.matched if each in self._names)
        spellings = [found for name in names for found in name.findall(case.post.text)]
        return not any(map(_has_capital, spellings)) if spellings else None

    def has_rare_keyword(self, case: Case) -> bool:
        """Whether it has a keyword that is no everyday word, which the model reads in pieces."""
        return not self._rare.isdisjoint(case.hits.matched)

    def is_coined(self, case: Case) -> bool:
        """Whether it has a name that the dossier spells like no word, such as AcmeDB or Auth0."""
        return not self._coined.isdisjoint(case.hits.matched)


def _whole_word(text: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){re.escape(text)}(?!\w)", re.IGNORECASE)


def _has_capital(text: str) -> bool:
    return text != text.lower()
