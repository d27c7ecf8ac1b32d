"""Posts, and the batches in which sources hand them over."""

import hashlib
import json
import re
from collections.abc import Callable
from datetime import datetime

from attrs import field, frozen

MAX_POST_CHARACTERS = 100_000

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(text: str) -> str:
    """Replace NULs and lone surrogates, which JSON can carry and a database cannot."""
    return _UNSTORABLE.sub("\N{REPLACEMENT CHARACTER}", text)


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def canonical_json(value: object) -> str:
    """Sorted keys, no spaces and a final newline: equal values give equal hashes."""
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False) + "\n"


def _post_text(text: str) -> str:
    if len(text) > MAX_POST_CHARACTERS:
        raise ValueError(f"{len(text):,} characters; a post may have {MAX_POST_CHARACTERS:,}")
    return storable(text)


@frozen(kw_only=True)
class Post:
    """Something that somebody wrote, named by `(platform, id)`. Every field is hostile text.

    Raises `ValueError` for a field over the length limit.
    """

    text: str = field(converter=_post_text)
    platform: str = field(default="file", converter=_post_text)
    id: str = field(default="", converter=_post_text)
    """Left out, a hash of the content."""
    author: str = field(default="", converter=_post_text)
    """The name to show. Left out, the `author_id`, or a placeholder of this post's own."""
    author_id: str = field(default="", converter=_post_text)
    """The name that never changes. Left out, the `author`."""
    created_at: datetime | None = None
    """The author's claim, with a time zone."""
    url: str = field(default="", converter=_post_text)
    links: tuple[str, ...] = ()
    """Link targets, which are searched for keywords along with the text."""
    parent_text: str = field(default="", converter=_post_text)
    parent_id: str = field(default="", converter=_post_text)
    parent_author_id: str = field(default="", converter=_post_text)

    def __attrs_post_init__(self) -> None:
        fill = object.__setattr__
        if not self.id:
            claimed = self.created_at and self.created_at.timestamp()
            content = [self.text, self.author, self.url, self.parent_text, claimed]
            fill(self, "id", sha256(canonical_json(content))[:24])
        if not self.author.strip():
            fill(self, "author", self.author_id or f"anonymous-{sha256(self.id)[:12]}")
        fill(self, "author_id", self.author_id or self.author)
        fill(self, "links", tuple(map(storable, self.links)))


@frozen
class Platform:
    """What Scout must know about a platform, as its plugin declares it."""

    name: str
    length_limit: int
    length: Callable[[str], int] = len
    unit: str = "characters"
    learning_restriction: str = ""
    """Why nothing may be fitted to its posts unless the operator opts in; empty if it may."""


@frozen
class Deletion:
    """One post, or all that an author wrote, is to be erased."""

    platform: str | None
    """None, with an author, means every platform."""
    post_id: str | None = None
    author: str | None = None
    """An `author_id` or an `author`."""


@frozen
class Erasure:
    """What a deletion removed, in the store's own ids."""

    post_keys: tuple[int, ...] = ()
    evaluation_ids: tuple[int, ...] = ()
    """The evaluations of those posts, and of the replies that quoted them as a parent."""
    text_hashes: tuple[str, ...] = ()
    """The sha256 of each revision's text."""
    reply_keys: tuple[int, ...] = ()
    """The posts that stay, but have lost their parent's text."""


@frozen
class Batch:
    """What a source has read since its last batch. It commits whole, with its cursor."""

    posts: tuple[Post, ...] = ()
    cursor: str | None = None
    """Where to resume, opaque to the core. None keeps the last one."""
    passed_over: int = 0
    """How many more posts were read, and left out as prefilter misses or bots."""
    skipped: tuple[str, ...] = ()
    """One message for each unreadable item, saying where it is and what is wrong."""
    deletions: tuple[Deletion, ...] = ()
    gaps: tuple[str, ...] = ()
    """One message for each interval that can no longer be read."""
