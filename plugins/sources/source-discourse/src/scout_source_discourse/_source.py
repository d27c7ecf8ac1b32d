"""Reads all of a forum's new posts. Its search is not used: that gives only blurbs."""

from collections.abc import Iterator, Mapping, Sequence
from threading import Event
from typing import Any

from attrs import evolve

from scout_core import Batch, Post, SourceError, Thread, log, parse_time
from scout_http.api import (
    MALFORMED,
    Client,
    Listing,
    Poll,
    PolledSource,
    ThreadReader,
    refuses_all,
    sweep,
)

from ._forum import Forum, host_of
from ._settings import Settings

_PAGE_SIZE = 50
_EMPTY_PAGES = 5


class Discourse(PolledSource[Settings]):
    def connect(self, stop: Event) -> Client:
        closed = "Scout reads only public forums, and this one wants a login or refuses programs."
        return Client(
            "Discourse",
            self.settings.root,
            error=SourceError,
            headers={"Accept": "application/json"},
            advice={401: closed, 403: closed, 404: "Check that `url` is a Discourse forum."},
            stop=stop,
        )

    def parts(self, poll: Poll) -> Mapping[str, Iterator[Batch]]:
        latest = _Latest(poll, Forum(poll, self.settings.root))
        overlap = self.settings.overlap_minutes * 60
        return {"latest posts": sweep(poll, "latest posts", latest, overlap=overlap)}

    def follows(self, thread: Thread) -> bool:
        is_here = thread.id.rpartition("/t/")[0] == host_of(self.settings.root)
        return thread.platform == "discourse" and is_here

    def thread_reader(self, poll: Poll, threads: Sequence[Thread]) -> ThreadReader:
        return Forum(poll, self.settings.root).follow


class _Latest(Listing):
    def __init__(self, poll: Poll, forum: Forum) -> None:
        self._poll, self._forum = poll, forum

    def pages(self, floor: float, ceiling: float | None) -> Iterator[Sequence[Any]]:
        """Older forums serve a range of 50 ids, `before` among them, and all may be private."""
        before, empty = None, 0
        while empty < _EMPTY_PAGES:
            found = self._poll.client.get("posts.json", params={"before": before}).data
            items = [each for each in found["latest_posts"] if _id_of(each) != (before or -1)]
            yield items
            ids = list(filter(None, map(_id_of, items)))
            empty = 0 if ids else empty + 1
            before = min(ids) if ids else (before or 0) - _PAGE_SIZE
            if before <= 1:
                return

    def stamp(self, item: Any) -> tuple[float, object]:
        keys = ("id", "topic_title", "cooked", "user_deleted")
        return parse_time(item["created_at"]).timestamp(), [item.get(key) for key in keys]

    def build(self, items: Sequence[Any]) -> Batch:
        """Parents cost a request for each topic, so only those that matter get them."""
        batch = self._forum.read(items)
        followed = {thread.id for thread in self._poll.threads()} if batch.posts else set()
        wanted = followed | {post.thread_id for post in batch.posts if self._matters(post)}
        replied = {post.thread_id for post in batch.posts if not post.url.endswith("/1")}
        placed: dict[str, Post] = {}
        for thread_id in sorted(wanted & replied):
            try:
                placed |= {post.id: post for post in self._forum.latest_in(thread_id)}
            except (SourceError, *MALFORMED) as error:
                if refuses_all(error):
                    raise
                log.warning("Replies in %s are stored without their parents: %s", thread_id, error)
        posts = (placed.get(post.id, post) for post in batch.posts)
        return evolve(batch, posts=tuple(posts))

    def _matters(self, post: Post) -> bool:
        may_match = self._poll.request.may_match
        searched = " ".join([post.text, *post.links])
        return not may_match or may_match(searched) or self._poll.is_from_team(post)


def _id_of(item: Any) -> int:
    number = item.get("id") if isinstance(item, dict) else None
    return number if isinstance(number, int) else 0
