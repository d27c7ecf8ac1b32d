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
    if text.isascii() and "\0" not in text:
        return text
    return _UNSTORABLE.sub("\N{REPLACEMENT CHARACTER}", text)


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def canonical_json(value: object) -> str:
    """Serialise with sorted keys, no spaces and a final newline, so equal values hash alike."""
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False) + "\n"


def _post_text(text: str) -> str:
    if len(text) > MAX_POST_CHARACTERS:
        raise ValueError(f"{len(text):,} characters; a post may have {MAX_POST_CHARACTERS:,}")
    return text and storable(text)


@frozen(kw_only=True)
class Post:
    """Something that somebody wrote, named by `(platform, id)`. Every field is untrusted text.

    Raises `ValueError` for a field over the length limit.
    """

    text: str = field(converter=_post_text)
    platform: str = field(default="file", converter=_post_text)
    id: str = field(default="", converter=_post_text)
    """By default this is a hash of the content."""
    author: str = field(default="", converter=_post_text)
    """This is the name to show. It defaults to `author_id`, or to a placeholder for this post."""
    author_id: str = field(default="", converter=_post_text)
    """This name never changes. It defaults to `author`."""
    created_at: datetime | None = None
    """This has a time zone. The author may have set it, so it can be wrong."""
    url: str = field(default="", converter=_post_text)
    links: tuple[str, ...] = ()
    """Link targets, which are searched for keywords along with the text."""
    parent_text: str = field(default="", converter=_post_text)
    parent_id: str = field(default="", converter=_post_text)
    parent_author_id: str = field(default="", converter=_post_text)
    thread_id: str = field(default="", converter=_post_text)
    """The source's own name for the conversation on this platform, if it knows one."""
    formerly: tuple[tuple[str, str], ...] = field(default=(), eq=False, repr=False)
    """Each id and text that the same row of a file may once have been read as. A store that has
    one of them takes this for that post. They are not stored."""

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


@frozen(kw_only=True)
class Thread:
    """A conversation for sources to follow: the team has replied in it, or may yet do so."""

    platform: str
    id: str
    """The `thread_id` of its posts."""
    active_at: datetime
    """When the team last replied in it or, until then, when its last relevant post was written."""
    team_post_ids: tuple[str, ...] = ()
    """The team's posts in it. Empty while it is only watched for their answer."""
    post_ids: tuple[str, ...] = ()
    """Its other stored posts, so that a source can tell which have been deleted."""


@frozen
class Platform:
    """What Scout must know about a platform, as its plugin declares it."""

    name: str
    length_limit: int
    length: Callable[[str], int] = len
    unit: str = "characters"
    learning_restriction: str = ""
    """Why nothing may be fitted to its posts unless the operator opts in; empty if it may."""
    attribution: Callable[[Post], str] = lambda _: ""
    """The credit that its licence asks for, as plain text to show wherever the post is."""
    reply_warning: str = ""
    """What to know before replying there, to show wherever a draft is."""


@frozen
class Deletion:
    """One post, or all that an author wrote, is to be erased."""

    platform: str | None
    """With an `author`, None means every platform."""
    post_id: str | None = None
    author: str | None = None
    """This matches a post's `author_id` or its `author`."""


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
    """This says where to resume, and is opaque to the core. None keeps the last cursor."""
    passed_over: int = 0
    """How many more posts were read, and left out as prefilter misses or bots."""
    skipped: tuple[str, ...] = ()
    """One message for each unreadable item, saying where it is and what is wrong."""
    deletions: tuple[Deletion, ...] = ()
    gaps: tuple[str, ...] = ()
    """One message for each interval that can no longer be read."""
    backfill_until: datetime | None = None
    """Posts dated before this are old ones that arrive late. They are kept, and send no alert."""
