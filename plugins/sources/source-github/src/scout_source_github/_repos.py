"""Reads all that is new in one repository: its issues, and the comments on any of them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Any

from scout_core import Batch, Post
from scout_http.api import Listing, Poll, in_conversation

from ._api import PAGE_SIZE, Api, iso
from ._items import only, read, stamp, written_at
from ._settings import Settings
from ._threads import Issues


class Repository:
    """Read `issues` before `comments`, which takes its parents from them."""

    def __init__(self, api: Api, poll: Poll, settings: Settings, issues: Issues, name: str) -> None:
        self._api, self._poll, self._settings, self._issues = api, poll, settings, issues
        self._openers: dict[str, Post] = {}
        self.issues = _ByUpdate(api, f"repos/{name}/issues", self._new_issues, state="all")
        self.comments = _ByUpdate(api, f"repos/{name}/issues/comments", self._new_comments)

    def _new_issues(self, items: Sequence[Any], floor: float) -> Batch:
        batch = read(self._api.host, items)
        self._openers |= {post.thread_id: post for post in batch.posts}
        return only(batch, self._wanted(batch.posts, floor))

    def _new_comments(self, items: Sequence[Any], floor: float) -> Batch:
        batch, by_thread = read(self._api.host, items), defaultdict[str, list[Post]](list)
        for post in sorted(self._wanted(batch.posts, floor), key=written_at):
            by_thread[post.thread_id].append(post)
        answered = {thread.id for thread in self._poll.threads() if thread.team_post_ids}
        posts = []
        for id, comments in by_thread.items():
            placed = in_conversation(self._openers.get(id), comments, self._poll.is_from_team)
            # They may answer a comment of the team's that an earlier poll read.
            whole = {p.id: p for p in self._issues.recent(id).posts} if id in answered else {}
            posts += [whole.get(post.id, post) for post in placed]
        return only(batch, posts)

    def _wanted(self, posts: Sequence[Post], floor: float) -> Iterator[Post]:
        """An old post is listed again when it changes, but it is no news."""
        start = min(floor, self._poll.since)
        for post in posts:
            is_pull = post.url.split("/")[-2] == "pull"
            if written_at(post) >= start and (self._settings.pull_requests or not is_pull):
                yield post


class _ByUpdate(Listing):
    def __init__(
        self, api: Api, path: str, build: Callable[[Sequence[Any], float], Batch], **params: str
    ) -> None:
        self._api, self._path, self._build, self._floor = api, path, build, 0.0
        self._params = {"sort": "updated", "direction": "desc", "per_page": PAGE_SIZE, **params}

    def pages(self, floor: float, ceiling: float | None) -> Iterator[Sequence[Any]]:
        self._floor = floor
        for page in count(1):
            found = self._api.get(
                self._path, accept=(), since=iso(floor), page=page, **self._params
            )
            if not isinstance(found.data, list):
                raise TypeError("no list of items")
            yield found.data
            if len(found.data) < PAGE_SIZE:
                return

    def stamp(self, item: Any) -> tuple[float, object]:
        return stamp(item)

    def build(self, items: Sequence[Any]) -> Batch:
        return self._build(items, self._floor)
