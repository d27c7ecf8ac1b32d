"""A feed's entries, whatever its format: their names, and the posts that they become."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from urllib.parse import urljoin

from attrs import frozen

from scout_core import Batch, Post, sha256
from scout_http.api import read_items

# A post's address on Mastodon and its relatives, on Bluesky, and on X.
_AUTHOR_IN_LINK = re.compile(
    r"https?://(?P<host>[^/]+)/(?:@|users/(?=[^/]+/statuses/)|profile/(?=[^/]+/post/)"
    r"|(?=\w+/status/\d))(?P<name>[\w.:-]+)(?:@(?P<home>[^/]+))?/."
)


@frozen(kw_only=True)
class Entry:
    guid: str
    link: str
    text: str
    links: tuple[str, ...]
    categories: tuple[str, ...]
    author: str
    created_at: datetime | None
    replies_to: str = ""
    """Another entry's guid."""

    @property
    def fingerprint(self) -> str:
        """Leaves out the guid, which some feeds make anew for each request."""
        return short_hash(self.link or self.guid, self.author, self.text)

    @property
    def content_key(self) -> str:
        """Leaves out the link too. The date tells apart the entries of a weekly series."""
        return short_hash(self.author, self.text, str(self.created_at))

    @property
    def author_and_id(self) -> tuple[str, str]:
        """Feeds of social networks name no author, except in each entry's link."""
        if self.author or not (found := _AUTHOR_IN_LINK.match(self.link)):
            return self.author, self.author
        return found["name"], f"{found['name']}@{found['home'] or found['host']}"


@frozen
class Document:
    entries: list[Entry]
    is_cut_off: bool = False


def short_hash(*parts: str) -> str:
    return sha256(ascii(parts))[:12]


def joined_text(title: str, body: str, captions: Iterable[str] = ()) -> str:
    text = body if body.startswith(title) else f"{title}\n\n{body}"
    return "\n\n".join([text.strip(), *(c for c in captions if c not in text)]).strip()


def web_address(base: str, link: str) -> str:
    try:
        address = urljoin(base, link) if link else ""
    except ValueError:
        return ""
    return address if address.lower().startswith(("http://", "https://")) else ""


def repeated_names(entries: Sequence[Entry]) -> set[str]:
    """Hashes of the guids and links that several different entries have."""
    distinct = {(each.guid, each.link, each.text): each for each in entries}.values()
    names = Counter(name for each in distinct for name in {each.guid, each.link} if name)
    return {short_hash(name) for name, count in names.items() if count > 1}


def name_of(entry: Entry, repeated: Collection[str]) -> str:
    """Its guid, else its link, else a hash of its content: the first that is its own."""
    own = (name for name in (entry.guid, entry.link) if name and short_hash(name) not in repeated)
    return next(own, entry.fingerprint)


def batch_of(feed: str, named: Mapping[str, Entry], names: Iterable[str]) -> Batch:
    """The posts for some of a feed's entries. The others may be their parents."""
    by_guid = {entry.guid: name for name, entry in named.items() if entry.guid}

    def post(item: dict[str, str]) -> Post | None:
        entry = named[item["id"]]
        if not entry.text:
            return None
        parent_name = by_guid.get(entry.replies_to, entry.replies_to)
        parent = named.get(parent_name)
        author, author_id = entry.author_and_id
        searched = (*entry.links, entry.link, *(f"#{each}" for each in entry.categories))
        return Post(
            platform="rss",
            id=f"{feed}:{item['id']}",
            author=author,
            author_id=author_id,
            text=entry.text,
            created_at=entry.created_at,
            url=entry.link,
            links=tuple(dict.fromkeys(filter(None, searched))),
            parent_id=f"{feed}:{parent_name}" if parent_name else "",
            parent_text=parent.text[:100_000] if parent else "",
            parent_author_id=parent.author_and_id[1] if parent else "",
        )

    return read_items([{"id": name} for name in names], post, noun="feed entry")
