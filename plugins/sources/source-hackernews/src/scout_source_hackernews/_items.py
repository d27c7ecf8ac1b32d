"""Reads the stories and comments that a search returns."""

import html
from datetime import UTC, datetime
from typing import Any

from scout_core import Post
from scout_http.api import plain_text


def item_text(title: str | None, body: str | None) -> tuple[str, tuple[str, ...]]:
    """An item's text and links. A title has no tags, so `Vec<T>` in one is meant as written."""
    text, links = plain_text(body or "")
    return "\n\n".join(filter(None, [html.unescape(title or ""), text])), links


def parse_hit(hit: Any) -> Post | None:
    """A comment's context is its story's title, until its parent has been fetched."""
    id, parent = int(hit["objectID"]), hit.get("parent_id")
    text, links = item_text(hit.get("title"), hit.get("comment_text") or hit.get("story_text"))
    if not text:
        return None
    return Post(
        platform="hackernews",
        id=str(id),
        author=hit.get("author") or "",
        text=text,
        created_at=datetime.fromtimestamp(hit["created_at_i"], UTC),
        url=f"https://news.ycombinator.com/item?id={id}",
        links=tuple(filter(None, [hit.get("url"), *links])),
        thread_id=str(hit.get("story_id") or id),
        parent_id=str(parent or ""),
        parent_text=html.unescape(hit.get("story_title") or ""),
    )
