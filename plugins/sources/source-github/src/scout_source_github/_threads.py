"""Reads one issue or pull request with its comments."""

import math
from collections.abc import Iterator
from functools import cache
from typing import Any

from attrs import evolve

from scout_core import Batch, Thread
from scout_http.api import Poll, deletions_in, gather

from ._api import PAGE_SIZE, Api
from ._items import conversation, repo_of, thread_of
from ._settings import Settings


class Issues:
    def __init__(self, api: Api, poll: Poll, settings: Settings) -> None:
        self._api, self._poll, self._settings = api, poll, settings
        self._is_private = cache(lambda repo: api.get(f"repos/{repo}").data["private"])

    def recent(self, thread_id: str) -> Batch:
        """The issue and its last two pages of comments, or nothing if it has gone."""
        reply = self._api.get(_path(thread_id), accept=[404, 410])
        return self._with_comments(reply.data, pages=2) if reply.status == 200 else Batch()

    def follow(self, thread: Thread) -> Iterator[Batch]:
        reply = self._api.get(_path(thread.id), accept=[404, 410])
        if reply.status == 410 and b"deleted" in reply.content:  # It also means "switched off".
            yield Batch(deletions=deletions_in(thread))
        if reply.status != 200 or not (batch := self._with_comments(reply.data)).posts:
            return
        # It keeps its first name when its repository is renamed.
        yield evolve(batch, posts=tuple(evolve(p, thread_id=thread.id) for p in batch.posts))
        for missing in deletions_in(thread, {post.id for post in batch.posts}):
            _, kind, id = str(missing.post_id).split("/")
            path = f"repos/{repo_of(thread.id)}/issues/comments/{int(id)}"
            if kind == "comment" and self._api.get(path, accept=[404]).status == 404:
                yield Batch(deletions=(missing,))

    def _with_comments(self, issue: Any, pages: int | None = None) -> Batch:
        now_at = thread_of(self._api.host, issue["html_url"])
        repo = repo_of(now_at)
        # A token may see an issue that was public when it was found, and is no longer.
        if self._settings.token_env and repo not in self._settings.repos and self._is_private(repo):
            return Batch()
        numbers = range(math.ceil(issue["comments"] / PAGE_SIZE), 0, -1)[:pages]
        path = f"{_path(now_at)}/comments"
        comments, _ = gather(self._api.get(path, per_page=PAGE_SIZE, page=n).data for n in numbers)
        return conversation(self._poll, self._api.host, issue, comments)


def _path(thread_id: str) -> str:
    return f"repos/{thread_id.partition('/')[2]}"
