"""Reads the messages of one channel or thread, each with its parent."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from attrs import evolve

from scout_core import Batch, Post, SourceError
from scout_http.api import MALFORMED, Poll, in_conversation, read_items

from ._messages import Message, is_blank, is_from_person, parse_message, replied_to
from ._rest import PAGE_SIZE, Channel, Rest

_THREADS = (10, 11, 12)
_LONGEST_CHAIN = 50
_NO_INTENT = (
    "its messages arrive empty. Turn on the Message Content intent, under Bot in Discord's "
    "Developer Portal; the next scan reads them again"
)
_NO_HISTORY = (
    "it has had messages, but Discord lists none. Give the bot the Read Message History "
    "permission there"
)


class Reader:
    def __init__(self, poll: Poll, rest: Rest, channel: Channel, guild: str) -> None:
        self._poll, self._rest, self._channel, self._guild = poll, rest, channel, guild
        self._roots: dict[str, str] = {}
        self._replies: set[str] = set()
        self._thread = channel if channel.get("type") in _THREADS else None
        self._message = cache(rest.message)

    def after(self, id: int) -> Iterator[tuple[Batch, int]]:
        """Each page as a batch, with the largest id in it."""
        path = f"channels/{int(self._channel['id'])}/messages"
        absent = [404] if self._thread else []  # A thread may be deleted once it is listed.
        while page := self._rest.get(path, absent=absent, after=id, limit=PAGE_SIZE):
            if not isinstance(page, list):
                raise TypeError("no list of messages")
            self._check_intent(page)
            previous, id = id, max(id, *map(_id_of, page))
            batch = read_items(reversed(page), self._post, noun="Discord message")
            yield self._in_conversation(batch) if self._thread else batch, id
            if len(page) < PAGE_SIZE or id == previous:
                return
        # Without the permission, the list is empty rather than refused.
        last = int(self._channel.get("last_message_id") or 0)
        is_empty = not self._thread and last > id and not self._rest.get(path, limit=1)
        if is_empty and not self._rest.is_deleted(self._channel["id"], last):
            raise SourceError(_NO_HISTORY)

    def _check_intent(self, page: Sequence[Any]) -> None:
        """Fail rather than move the cursor past messages whose text was withheld."""
        blank = []
        for message in page:
            with suppress(*MALFORMED):
                if is_from_person(message):
                    blank.append(is_blank(message))
        if any(blank):
            allowed = self._rest.may_read_content()
            if allowed is False or (allowed is None and all(blank)):
                raise SourceError(_NO_INTENT)

    def _post(self, message: Message) -> Post | None:
        parent = self._parent(message) if is_from_person(message) else None
        channel = self._channel["id"]
        post = parse_message(message, self._guild, channel, thread=self._thread, parent=parent)
        if post and replied_to(message):
            self._replies.add(post.id)
        return post and evolve(post, thread_id=self._thread_id(message))

    def _thread_id(self, message: Message) -> str:
        """`CHANNEL/MESSAGE`, by the message that opened a thread or began a chain of replies."""
        here = self._channel["id"]
        if self._thread:
            return f"{self._thread['parent_id']}/{here}"
        above: Any = message
        root = str(message["id"])
        for _ in range(_LONGEST_CHAIN):
            if root in self._roots or not (above and replied_to(above)):
                break
            root = replied_to(above)
            above = above.get("referenced_message") or self._parent(above)
        self._roots[message["id"]] = self._roots.get(root, root)
        return f"{here}/{self._roots[message['id']]}"

    def _in_conversation(self, batch: Batch) -> Batch:
        """In a thread, people answer the team without using Discord's replies."""
        if not batch.posts:
            return batch
        here, first = self._channel["id"], batch.posts[0]
        threads = (each for each in self._poll.request.threads() if each.id == first.thread_id)
        earlier = [i for t in threads for i in map(int, t.team_post_ids) if i < int(first.id)]
        found = self._message(here, str(max(earlier))) if earlier else None
        latest = read_items(filter(None, [found]), self._post, noun="Discord message").posts
        unplaced = (*latest, *(evolve(post, parent_id="") for post in batch.posts))
        placed = in_conversation(None, unplaced, self._poll.is_from_team)[len(latest) :]
        posts = (
            new if new.parent_id and old.id not in self._replies else old
            for old, new in zip(batch.posts, placed, strict=True)
        )
        return evolve(batch, posts=tuple(posts))

    def _parent(self, message: Message) -> Any:
        here = self._channel["id"]
        if parent := replied_to(message):
            # Null means that it was deleted, and absent that Discord did not look.
            return None if "referenced_message" in message else self._message(here, parent)
        if not self._thread or message["id"] == here:
            return None
        # A thread has the id of its opener, which is inside it only in a forum.
        return self._message(here, here) or self._message(self._thread["parent_id"], here)


def _id_of(message: Any) -> int:
    try:
        return int(message["id"])
    except MALFORMED:
        return 0
