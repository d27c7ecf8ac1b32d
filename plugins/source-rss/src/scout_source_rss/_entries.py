"""Parses a feed, names its entries, and turns them into posts."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from io import BytesIO
from typing import Any
from urllib.parse import urljoin

import feedparser  # type: ignore[import-untyped]
from attrs import frozen

from scout_core import SourceError, sha256
from scout_http.api import Reply, plain_text

_MAX_EXPANDED_BYTES = 50_000_000
_FEED_TYPES = ("application/atom+xml", "application/rss+xml")


@frozen(kw_only=True)
class Entry:
    guid: str
    link: str
    text: str
    links: tuple[str, ...]
    author: str
    date: Sequence[int] | None
    replies_to: str
    """Another entry's guid."""

    @property
    def created_at(self) -> datetime | None:
        if not self.date or not 1 <= self.date[0] <= 9999:
            return None
        year, month, day, hour, minute, second = self.date[:6]
        return datetime(year, month, day, hour, minute, min(second, 59), tzinfo=UTC)

    @property
    def fingerprint(self) -> str:
        """Leaves out the guid, which some feeds make anew for each request."""
        return short_hash(self.link or self.guid, self.author, self.text)


def short_hash(*parts: str) -> str:
    return sha256(ascii(parts))[:12]


def parse_feed(reply: Reply) -> list[Entry]:
    _refuse_entity_bomb(reply.content)
    content = re.sub(rb"&#([0-9]+|[xX][0-9a-fA-F]+);?", _legal_reference, reply.content)
    feed = feedparser.parse(
        BytesIO(content),  # Given a string, it would open the file or URL of that name.
        response_headers={"content-type": reply.headers.get("content-type", "")},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    if not feed.get("version") and not feed.entries:
        raise SourceError(f"this is not an RSS or Atom feed; check `url`{_hint(feed, reply.url)}")
    return [_entry(each, reply.url) for each in feed.entries]


def _hint(page: Any, base: str) -> str:
    """People give a site's own address, and its page usually links to the feed."""
    for link in page.feed.get("links", ()):
        if link.get("type") in _FEED_TYPES and link.get("href"):
            # A query may hold a token.
            address = _web_address(base, link["href"]).partition("?")[0]
            return f". The page names {address[:300]} as its feed"
    return ""


def _refuse_entity_bomb(content: bytes) -> None:
    # Without its NULs, the markup of UTF-16 is ASCII too.
    declared = re.findall(rb'<!ENTITY\s+\w+\s+"([^"]*)', content.replace(b"\0", b""))
    if max(map(len, declared), default=0) * content.count(b"&") > _MAX_EXPANDED_BYTES:
        raise SourceError("the feed's XML entities could expand to more than 50 MB")


def _legal_reference(found: re.Match[bytes]) -> bytes:
    """feedparser gives up a whole feed for one reference to a number that is no character."""
    digits = found[1][:20].lower()
    code = int(digits[1:], 16) if digits.startswith(b"x") else int(digits)
    is_legal = digits == found[1].lower() and (code < 0xD800 or 0xE000 <= code <= 0x10FFFF)
    return found[0] if is_legal else b"&#xFFFD;"


def _entry(entry: Any, base: str) -> Entry:
    title, _ = _words(entry.get("title_detail"))
    body, links = _words(next(iter(entry.get("content", [])), None))
    if not body:
        body, links = _words(entry.get("summary_detail"))
    # feedparser takes a guid for the link where there is none, even if it is no address.
    link = entry.get("link", "")
    is_guid = link == entry.get("id") and "://" not in link
    reply = entry.get("thr_in-reply-to")
    return Entry(
        guid=entry.get("id", ""),
        link=_web_address(base, link) if link and not is_guid else "",
        text=body if body.startswith(title) else f"{title}\n\n{body}".strip(),
        links=links,
        author=entry.get("author_detail", {}).get("name") or entry.get("author", ""),
        date=entry.get("published_parsed") or dict(entry).get("updated_parsed"),
        replies_to=reply.get("ref", "") if isinstance(reply, dict) else "",
    )


def _words(detail: Any) -> tuple[str, tuple[str, ...]]:
    if not detail:
        return "", ()
    return plain_text(detail.value) if "html" in detail.type else (detail.value.strip(), ())


def _web_address(base: str, link: str) -> str:
    try:
        address = urljoin(base, link)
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
