"""Reads a reply as RSS, Atom or JSON Feed."""

import re
from typing import Any

from scout_core import SourceError
from scout_http.api import Reply, plain_text

from ._dates import first_date
from ._entries import Document, Entry, joined_text, web_address
from ._json_feed import is_json_feed
from ._json_items import json_entries
from ._xml import CAPTION, parse_xml

_FEED_TYPES = ("application/atom+xml", "application/rss+xml", "application/feed+json")
_DATES = ("published", "created", "updated")
# HTML has an end tag, a tag that needs none, or a usual tag with an attribute. `List<int>` and
# `template <class T = int>` have none of them.
_TAGS = "a|audio|blockquote|br|div|embed|figure|font|hr|iframe|img|li|p|source|span|table|video"
_MARKUP = re.compile(rf"</\w|<(br|hr|p|li)\s*/?>|<({_TAGS})\s+[\w:-]+\s*=|<!--", re.IGNORECASE)


def parse_feed(reply: Reply) -> Document:
    if is_json_feed(reply.data):
        return Document(json_entries(reply.data, reply.url))
    if reply.data is None and b"jsonfeed.org" in reply.content[:200]:
        raise SourceError("the JSON Feed is cut off, or is not valid JSON")
    feed, is_cut_off = parse_xml(reply.content, reply.headers.get("content-type", ""))
    if not feed.get("version") and not feed.entries:
        hint = _hint(feed, reply.url)
        raise SourceError(f"this is not an RSS or Atom feed, nor a JSON Feed; check `url`{hint}")
    return Document([_entry(each, reply.url) for each in feed.entries], is_cut_off)


def _hint(page: Any, base: str) -> str:
    """People give a site's own address, and its page usually links to the feed."""
    for link in page.feed.get("links", ()):
        if link.get("type") in _FEED_TYPES and link.get("href"):
            # A query may hold a token.
            address = web_address(base, link["href"]).partition("?")[0]
            return f". The page names {address[:300]} as its feed"
    return ""


def _entry(entry: Any, base: str) -> Entry:
    title, _ = _words(entry.get("title_detail"))
    # feedparser files a second summary, such as a podcast's, as content. So the longest is taken.
    bodies = dict(map(_words, [entry.get("summary_detail"), *reversed(entry.get("content", []))]))
    tags = [tag for tag in entry.get("tags", []) if tag.term]
    captions = [_html_or_text(tag.term)[0] for tag in tags if tag.scheme == CAPTION]
    # feedparser takes a guid for the link where there is none, even if it is no address.
    link = entry.get("link", "")
    is_guid = link == entry.get("id") and "://" not in link
    reply = entry.get("thr_in-reply-to")
    return Entry(
        guid=entry.get("id", ""),
        link="" if is_guid else web_address(base, link),
        text=joined_text(title, max(reversed(bodies), key=len), captions),
        links=tuple(link for links in bodies.values() for link in links),
        categories=tuple(tag.term for tag in tags if tag.scheme != CAPTION),
        author=entry.get("author_detail", {}).get("name") or entry.get("author", ""),
        created_at=first_date(*map(dict(entry).get, _DATES)),
        replies_to=reply.get("ref", "") if isinstance(reply, dict) else "",
    )


def _words(detail: Any) -> tuple[str, tuple[str, ...]]:
    if not detail:
        return "", ()
    return _html_or_text(detail.value) if "html" in detail.type else (detail.value.strip(), ())


def _html_or_text(value: str) -> tuple[str, tuple[str, ...]]:
    """RSS does not say which of the two a description is."""
    return plain_text(value if _MARKUP.search(value) else value.replace("<", "&lt;"))
