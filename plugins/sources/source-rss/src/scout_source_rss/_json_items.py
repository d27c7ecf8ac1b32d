"""The items of a JSON Feed. A value of the wrong type counts as missing."""

from collections.abc import Mapping
from typing import Any

from scout_http.api import plain_text

from ._dates import first_date
from ._entries import Entry, joined_text, web_address


def json_entries(feed: Mapping[str, Any], base: str) -> list[Entry]:
    items = (item for item in _list(feed, "items") if isinstance(item, dict))
    return [_entry(item, _author(item) or _author(feed), base) for item in items]


def _entry(item: Mapping[str, Any], author: str, base: str) -> Entry:
    body, links = plain_text(_text(item, "content_html"))
    body = _text(item, "content_text") or body or _text(item, "summary")
    return Entry(
        guid=_text(item, "id"),
        link=web_address(base, _text(item, "url")),
        text=joined_text(_text(item, "title"), body),
        links=(*links, _text(item, "external_url")),
        categories=tuple(tag for tag in _list(item, "tags") if isinstance(tag, str)),
        author=author,
        created_at=first_date(_text(item, "date_published"), _text(item, "date_modified")),
    )


def _author(node: Mapping[str, Any]) -> str:
    """Version 1 has one `author`, and 1.1 a list."""
    authors = (*_list(node, "authors"), node.get("author"))
    return next((_text(each, "name") for each in authors if isinstance(each, dict)), "")


def _text(node: Mapping[str, Any], key: str) -> str:
    return str(node[key]).strip() if type(node.get(key)) in (str, int, float) else ""


def _list(node: Mapping[str, Any], key: str) -> list[Any]:
    return found if isinstance(found := node.get(key), list) else []
