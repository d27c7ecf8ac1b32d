"""Reads a forum's posts and topics. Ids are `HOST/p/ID` and `HOST/t/ID`, as its short links are."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import batched, islice
from typing import Any

from attrs import evolve

from scout_core import MAX_POST_CHARACTERS, Batch, Deletion, Post, Thread, parse_time
from scout_http.api import (
    Poll,
    Reply,
    deletions_in,
    gather,
    in_conversation,
    plain_text,
    read_items,
)

_REGULAR = 1
_POSTS_A_CALL = 20
_OUT_OF_SIGHT = (403, 404, 410)


class Forum:
    def __init__(self, poll: Poll, root: str) -> None:
        self._poll, self._root, self._host = poll, root, host_of(root)

    def read(self, items: Iterable[Any], topic: Mapping[str, Any] | None = None) -> Batch:
        """A post that its author has deleted stays for a day, with a notice for its text."""
        items = list(items)
        batch = read_items(items, partial(self._parse, topic or {}), noun="Discourse post")
        gone = (each for each in items if isinstance(each, dict) and each.get("user_deleted"))
        deletions = (Deletion("discourse", self._id(each.get("id"))) for each in gone)
        return evolve(batch, deletions=tuple(deletions))

    def latest_in(self, thread_id: str) -> Sequence[Post]:
        """A topic's first posts and its last, with their parents."""
        reply = self._get(f"t/{_number(thread_id)}.json")
        return self._conversation(reply.data, calls=1).posts if reply.status == 200 else ()

    def follow(self, thread: Thread) -> Iterator[Batch]:
        reply = self._get(f"t/{_number(thread.id)}.json")
        if _is_gone(reply):
            yield Batch(deletions=deletions_in(thread))
        elif reply.status == 200:
            yield self._conversation(reply.data)
            # A post may have moved to another topic, or be newer than this cached list.
            stream = reply.data["post_stream"].get("stream")
            for missing in deletions_in(thread, set(map(self._id, stream))) if stream else ():
                if _is_gone(self._get(f"posts/{_number(str(missing.post_id))}.json")):
                    yield Batch(deletions=(missing,))

    def _get(self, path: str, **params: object) -> Reply:
        return self._poll.client.get(path, params=params, accept=_OUT_OF_SIGHT)

    def _conversation(self, topic: Any, calls: int | None = None) -> Batch:
        """A topic comes with its first posts and the ids of all. The rest are read newest first."""
        items = {each.get("id"): each for each in topic["post_stream"]["posts"] if each}
        rest = [id for id in topic["post_stream"].get("stream") or () if id not in items]
        pages = (
            self._get(f"t/{int(topic['id'])}/posts.json", **{"post_ids[]": ids}).data
            for ids in islice(batched(reversed(rest), _POSTS_A_CALL), calls)
        )
        later, _ = gather(page["post_stream"]["posts"] for page in pages)
        items |= {each.get("id"): each for each in later if each}
        ordered = sorted(items.values(), key=lambda each: each.get("post_number") or 0)
        batch = self.read(ordered, topic)
        ids = {each.get("post_number"): self._id(each.get("id")) for each in ordered}
        named = {
            self._id(e.get("id")): ids.get(e.get("reply_to_post_number") or -1) for e in ordered
        }
        opener = next((post for post in batch.posts if post.id == ids.get(1)), None)
        replies = (evolve(p, parent_id=named[p.id] or "") for p in batch.posts if p is not opener)
        placed = in_conversation(opener, replies, self._poll.is_from_team)
        return evolve(batch, posts=(opener, *placed) if opener else tuple(placed))

    def _id(self, number: object) -> str:
        return f"{self._host}/p/{number}"

    def _parse(self, topic: Mapping[str, Any], item: Any) -> Post | None:
        """The system's accounts and its bots have ids below one."""
        is_hidden = item.get("hidden") or item.get("user_deleted") or item.get("deleted_at")
        if is_hidden or item["post_type"] != _REGULAR or (item.get("user_id") or 1) < 1:
            return None
        number, topic_id = int(item["post_number"]), int(item["topic_id"])
        title = (item.get("topic_title") or topic.get("title")) if number == 1 else ""
        body, links = plain_text(item["cooked"])
        if not (text := "\n\n".join(filter(None, [title, body]))):
            return None
        username = item.get("username") or ""
        return Post(
            platform="discourse",
            id=self._id(int(item["id"])),
            author=username,
            author_id=username and f"{username}@{self._host}",
            text=text[:MAX_POST_CHARACTERS],
            created_at=parse_time(item["created_at"]),
            url=f"{self._root}/t/{item.get('topic_slug') or '-'}/{topic_id}/{number}",
            links=links,
            thread_id=f"{self._host}/t/{topic_id}",
        )


def host_of(root: str) -> str:
    return root.partition("://")[2].rpartition("@")[2].lower()


def _number(id: str) -> int:
    return int(id.rpartition("/")[2])


def _is_gone(reply: Reply) -> bool:
    """Only Discourse's own answer counts: a proxy's 404 must erase nothing."""
    return reply.status in (404, 410) and isinstance(reply.data, dict) and "errors" in reply.data
