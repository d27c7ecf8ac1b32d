"""Finds any number of keywords in one pass over a text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ahocorasick_rs import AhoCorasick

from scout_core import Keyword

from ._folding import fold, is_contracted, is_whole, origins


class Finder:
    """Matches whole words, without regard to case, accents or Unicode form. Safe in any thread."""

    def __init__(self, keywords: Iterable[Keyword | str]) -> None:
        unique = {Keyword(each) if isinstance(each, str) else each for each in keywords}
        self._searches = [
            _Search(some, keep_case)
            for keep_case in (False, True)
            if (some := [each for each in unique if each.case_sensitive == keep_case])
        ]

    def find(self, text: str) -> set[Keyword]:
        """The keywords that are in the text."""
        return {
            keyword
            for search in self._searches
            for keywords, _, _ in search.matches(text)
            for keyword in keywords
        }

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where they are, as slices of the text itself: in order, and merged where they overlap."""
        merged: list[tuple[int, int]] = []
        for start, end in sorted(span for search in self._searches for span in search.spans(text)):
            if merged and start < merged[-1][1]:
                merged[-1] = merged[-1][0], max(end, merged[-1][1])
            else:
                merged.append((start, end))
        return merged


class _Search:
    def __init__(self, keywords: Iterable[Keyword], keep_case: bool) -> None:
        spellings = defaultdict(list)
        for keyword in keywords:
            if pattern := fold(keyword.text, keep_case=keep_case).strip():
                spellings[pattern].append(keyword)
        self._keep_case = keep_case
        self._keywords = list(spellings.values())
        self._automaton = AhoCorasick(spellings)

    def matches(self, text: str) -> Iterator[tuple[list[Keyword], int, int]]:
        folded = fold(text, keep_case=self._keep_case)
        origin: list[int] = []

        def is_capital(index: int) -> bool:
            if not origin:
                origin.extend(origins(text, keep_case=self._keep_case))
            return text[origin[index]].isupper()

        for index, start, end in self._automaton.find_matches_as_indexes(folded, overlapping=True):
            if is_whole(folded, start, end) and not is_contracted(folded, start, end, is_capital):
                yield self._keywords[index], start, end

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        if matches := list(self.matches(text)):
            origin = [*origins(text, keep_case=self._keep_case), len(text)]
            for _, start, end in matches:
                # Up to the next character that counts, to take in the last letter's accents.
                yield origin[start], max(origin[end], origin[end - 1] + 1)
