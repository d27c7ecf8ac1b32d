"""Holds the replies that the prefilter dropped, in case their thread comes later in the file."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from .._records.posts import Deletion, Post

_MOST_HELD = 50_000
_MOST_RECALLED = 5_000
"""This keeps one huge thread from being read again with every batch."""

type Link = tuple[str, str, str]


def links_up(post: Post) -> list[Link]:
    """What a post hangs from: its parent and its thread."""
    named = (("post", post.parent_id), ("thread", post.thread_id))
    return [(post.platform, kind, id) for kind, id in named if id]


def links_down(post: Post) -> list[Link]:
    """What the other posts of its thread may hang from."""
    named = (("post", post.id), ("thread", post.thread_id))
    return [(post.platform, kind, id) for kind, id in named if id]


class EarlyReplies:
    """Once it is full, the older half is forgotten."""

    def __init__(self) -> None:
        self._posts: dict[tuple[str, str], Post] = {}
        self._ids: dict[Link, list[str]] = defaultdict(list)

    def hold(self, posts: Iterable[Post]) -> None:
        for post in posts:
            for link in links_up(post):
                self._posts[post.platform, post.id] = post
                self._ids[link].append(post.id)
        if len(self._posts) > _MOST_HELD:
            newest = list(self._posts.values())[-_MOST_HELD // 2 :]
            self._clear()
            self.hold(newest)

    def recall(self, posts: Sequence[Post]) -> list[Post]:
        """Take out the replies that are in these posts' threads, the nearest first."""
        if not self._posts:
            return []
        walked = list(posts)
        for post in walked:
            ids = [post.parent_id]
            for link in links_down(post):
                ids += self._ids.pop(link, ())
            while ids and len(walked) < len(posts) + _MOST_RECALLED:
                if reply := self._posts.pop((post.platform, ids.pop()), None):
                    walked.append(reply)
        return walked[len(posts) :]

    def forget(self, deletions: Sequence[Deletion]) -> None:
        """A reply that was deleted must not be stored afterwards."""
        if any(deletion.author for deletion in deletions):
            self._clear()
        for deletion in deletions:
            self._posts.pop((deletion.platform or "", deletion.post_id or ""), None)

    def _clear(self) -> None:
        self._posts.clear()
        self._ids.clear()
