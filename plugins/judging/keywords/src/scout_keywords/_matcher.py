"""Matches posts against the words of every dossier at once."""

from collections import defaultdict
from collections.abc import Sequence
from urllib.parse import unquote

from scout_core import Dossier, Hits, Keyword, Post, Workspace

from ._finder import Finder
from ._sieve import Sieve


class KeywordMatcher:
    def __init__(self, dossiers: Sequence[Dossier]) -> None:
        # Each use of a keyword: its project, its field of `Hits`, and its place in that list.
        self._uses: dict[Keyword, list[tuple[str, int, int]]] = defaultdict(list)
        for dossier in dossiers:
            for role, words in enumerate(
                [dossier.keywords, dossier.weak_keywords, dossier.exclude, dossier.rivals]
            ):
                for place, keyword in enumerate(dict.fromkeys(words)):
                    self._uses[keyword].append((dossier.project, role, place))
        self._finder = Finder(self._uses)
        wanted = (word.text for each in dossiers for word in each.search_keywords)
        self._passes = Sieve(wanted).passes

    def may_match(self, text: str) -> bool:
        return self._passes(text) or ("%" in text and self._passes(unquote(text)))

    def match(self, post: Post) -> dict[str, Hits]:
        found = self._finder.find(post.text)
        for link in post.links:
            found |= self._finder.find(unquote(link))
        uses = sorted((*use, keyword.text) for keyword in found for use in self._uses[keyword])
        words: dict[str, list[list[str]]] = defaultdict(lambda: [[], [], [], []])
        for project, role, _, text in uses:
            words[project][role].append(text)
        return {project: Hits(*map(tuple, lists)) for project, lists in words.items()}


def matcher(_: Workspace, dossiers: Sequence[Dossier]) -> KeywordMatcher:
    return KeywordMatcher(dossiers)
