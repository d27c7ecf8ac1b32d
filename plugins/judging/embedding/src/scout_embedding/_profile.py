"""A profile: the hits from which a project's senses are learnt, and the choices made of them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from itertools import chain, islice, zip_longest
from typing import Self

from attrs import evolve, field, frozen

from scout_core import Candidate, Post, canonical_json, sha256

SIZE = 500


def text_hash(post: Post) -> str:
    return sha256(post.text)[:12]


@frozen
class Hit:
    post: Post
    post_key: int | None = None
    """Given for a post that this workspace stores, so that its kept vector is used."""
    candidate: Candidate | None = None


@frozen(kw_only=True)
class Choice:
    """Someone's word on a group of one keyword's hits."""

    group_id: str
    keyword: str
    keep: bool
    actor: str
    at: datetime
    inside: frozenset[str]
    outside: frozenset[str]
    """The text hashes of the group's hits, and of the keyword's others, as they then were."""
    inside_samples: Sequence[Hit]
    outside_samples: Sequence[Hit]
    """Some of each, by which later posts are placed."""


@frozen
class Profile:
    hits: Sequence[Hit] = field(default=(), eq=False)
    choices: Sequence[Choice] = field(default=(), eq=False)
    """These are oldest first."""
    sha256: str = field(init=False)

    @sha256.default
    def _content_hash(self) -> str:
        def hashes(hits: Iterable[Hit]) -> list[str]:
            return [text_hash(each.post) for each in hits]

        choices = [
            [c.group_id, c.keep, hashes(c.inside_samples), hashes(c.outside_samples)]
            for c in self.choices
        ]
        return sha256(canonical_json([hashes(self.hits), choices]))

    def __bool__(self) -> bool:
        return bool(self.hits or self.choices)

    def detached(self) -> Self:
        """The same profile, for a workspace that does not store its posts."""

        def loose(hits: Sequence[Hit]) -> list[Hit]:
            return [Hit(each.post) for each in hits]

        choices = [
            evolve(
                c, inside_samples=loose(c.inside_samples), outside_samples=loose(c.outside_samples)
            )
            for c in self.choices
        ]
        return type(self)(loose(self.hits), choices)


def in_order(hits: Iterable[Hit]) -> list[Hit]:
    """Sorted by content, so that the order of arrival changes no score."""
    return sorted(hits, key=lambda each: text_hash(each.post))


def sample[T](
    newest_first: Iterable[T], about: Callable[[T], tuple[str, Sequence[str]]]
) -> list[T]:
    """Up to `SIZE` distinct hits, newest first. `about` gives one's text hash and keywords.

    The keywords take turns, so that a common one cannot crowd out a rare one.
    """
    items: dict[str, T] = {}
    by_keyword = defaultdict(list)
    for item in newest_first:
        digest, keywords = about(item)
        if digest not in items:
            items[digest] = item
            for keyword in keywords:
                by_keyword[keyword].append(digest)
    turns = zip_longest(*(by_keyword[keyword] for keyword in sorted(by_keyword)))
    chosen = set(islice(dict.fromkeys(filter(None, chain.from_iterable(turns))), SIZE))
    return [item for digest, item in items.items() if digest in chosen]
