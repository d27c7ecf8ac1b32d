"""Reads issues, pull requests and their comments, as the REST API sends them."""

import re
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from attrs import evolve

from scout_core import MAX_POST_CHARACTERS, Batch, Post, parse_time
from scout_http.api import Poll, in_conversation, read_items


def thread_of(host: str, address: str) -> str:
    """`HOST/OWNER/REPO/issues/NUMBER`. A pull request is an issue to the API."""
    owner, repo, _, number = urlsplit(address).path.split("/")[-4:]
    return f"{host}/{owner}/{repo}/issues/{int(number)}".lower()


def repo_of(thread_id: str) -> str:
    return "/".join(thread_id.split("/")[1:3])


def text_of(title: str | None, body: str | None) -> str:
    text = "\n\n".join(filter(None, [title, body]))
    return text.replace("\r\n", "\n").strip()[:MAX_POST_CHARACTERS]


def mentions(post: Post, keywords: Iterable[str]) -> bool:
    """As loosely as the search does, which ignores punctuation."""
    text = post.text.lower()
    return any(all(word in text for word in re.findall(r"\w+", each)) for each in keywords)


def parse(host: str, item: Any) -> Post | None:
    """Ids outlast a repository's name. The author of a deleted account's post is null."""
    user, text = item["user"] or {}, text_of(item.get("title"), item.get("body"))
    if user.get("type") == "Bot" or item.get("minimized") or not text:
        return None
    return Post(
        platform="github",
        id=f"{host}/{'comment' if 'issue_url' in item else 'issue'}/{int(item['id'])}",
        author=user.get("login") or "",
        text=text,
        created_at=parse_time(item["created_at"]),
        url=item["html_url"],
        thread_id=thread_of(host, item["html_url"]),
    )


def stamp(item: Any) -> tuple[float, object]:
    keys = ("id", "updated_at", "title", "body")
    return parse_time(item["updated_at"]).timestamp(), [item.get(key) for key in keys]


def read(host: str, items: Iterable[Any]) -> Batch:
    return read_items(items, partial(parse, host), noun="GitHub item", id_key="html_url")


def conversation(poll: Poll, host: str, issue: Any, comments: Sequence[Any]) -> Batch:
    """The issue, and then its comments with their parents."""
    opened, replies = read(host, [issue]), read(host, comments)
    ordered = sorted(replies.posts, key=written_at)
    placed = in_conversation(next(iter(opened.posts), None), ordered, poll.is_from_team)
    return Batch((*opened.posts, *placed), skipped=opened.skipped + replies.skipped)


def written_at(post: Post) -> float:
    return post.created_at.timestamp() if post.created_at else 0


def only(batch: Batch, posts: Iterable[Post]) -> Batch:
    """The batch with these of its posts, and the rest counted as passed over."""
    kept = tuple(posts)
    return evolve(batch, posts=kept, passed_over=batch.passed_over + len(batch.posts) - len(kept))
