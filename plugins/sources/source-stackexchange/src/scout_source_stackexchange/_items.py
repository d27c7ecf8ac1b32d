"""Reads questions, answers and comments. Ids are `SITE/q/1`, `SITE/a/2` and `SITE/comments/3`."""

import html
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote, urlsplit

from scout_core import MAX_POST_CHARACTERS, Post
from scout_http.api import plain_text


def parse_question(site: str, item: Any) -> Post:
    """Its tags count as links, since a question may name its subject only in those."""
    id, origin = f"{site}/q/{int(item['question_id'])}", _origin(item["link"])
    tags = [f"{origin}/tags/{quote(html.unescape(tag))}" for tag in item.get("tags") or ()]
    return _post(item, id, id, item["link"], *tags)


def parse_reply(question: Post, item: Any) -> Post:
    """An answer or a comment. Neither has an address of its own in the reply."""
    site, origin = question.id.partition("/")[0], _origin(question.url)
    if "comment_id" in item:
        number = int(item["comment_id"])
        return _post(
            item, f"{site}/comments/{number}", question.id, f"{origin}/posts/comments/{number}"
        )
    number = int(item["answer_id"])
    return _post(item, f"{site}/a/{number}", question.id, f"{origin}/a/{number}")


def _origin(link: str) -> str:
    return f"https://{urlsplit(link).netloc}"


def _post(item: Any, id: str, thread_id: str, url: str, *tags: str) -> Post:
    """Names are not unique, so an author's id is their profile. A deleted account has none."""
    owner = item.get("owner") or {}
    body, links = plain_text(item.get("body") or "")
    text = "\n\n".join(filter(None, [html.unescape(item.get("title") or ""), body]))
    user = owner.get("user_id")
    return Post(
        platform="stackexchange",
        id=id,
        author=html.unescape(owner.get("display_name") or ""),
        author_id=f"{urlsplit(url).netloc}/users/{int(user)}" if user else "",
        text=text[:MAX_POST_CHARACTERS],
        created_at=datetime.fromtimestamp(item["creation_date"], UTC),
        url=url,
        links=(*links, *tags),
        thread_id=thread_id,
    )
