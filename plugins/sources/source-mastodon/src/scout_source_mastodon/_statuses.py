"""Reads Mastodon's statuses."""

from typing import Any
from urllib.parse import urlsplit

from scout_core import MAX_POST_CHARACTERS, Post, parse_time
from scout_http.api import plain_text


def parse_status(status: Any, thread_id: str) -> Post | None:
    """Its id is its `uri`, which every server agrees on. Nothing private is ever a post."""
    account = status["account"]
    if (
        status["visibility"] not in ("public", "unlisted")
        or account.get("bot")
        or status.get("reblog")
    ):
        return None
    body, links = plain_text(status["content"])
    captions = [media.get("description") for media in status.get("media_attachments") or ()]
    text = "\n\n".join(filter(None, [status.get("spoiler_text"), body, *captions]))
    if not text:
        return None
    handle = account["acct"]
    return Post(
        platform="mastodon",
        id=status["uri"],
        author=handle if "@" in handle else f"{handle}@{urlsplit(account['url']).netloc}",
        text=text[:MAX_POST_CHARACTERS],
        created_at=parse_time(status["created_at"]),
        url=status.get("url") or status["uri"],
        links=links,
        thread_id=thread_id,
    )
