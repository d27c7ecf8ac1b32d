"""Reads each channel and each of its threads forwards, from the last message that it has."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from threading import Event
from typing import Any

from scout_core import Batch, Post, SourceError
from scout_http.api import (
    MALFORMED,
    Client,
    Poll,
    PolledSource,
    api_root,
    read_items,
    secret_from,
)

from ._messages import Message, is_blank, is_from_person, parse_message, replied_to
from ._rest import PAGE_SIZE, Channel, Rest
from ._settings import Settings

_API = "https://discord.com/api/v10"
_EPOCH = 1_420_070_400
_THREAD_OVERLAP_SECONDS = 3600
_TEXT, _THREADS, _FORUMS, _CATEGORY = (0, 5), (10, 11, 12), (15, 16), 4

_NO_INTENT = (
    "its messages arrive empty. Turn on the Message Content intent, under Bot in Discord's "
    "Developer Portal; the next scan reads them again"
)
_NO_HISTORY = (
    "it has had messages, but Discord lists none. Give the bot the Read Message History "
    "permission there"
)


def _id_at(seconds: float) -> int:
    """An id begins with the time at which Discord made it."""
    return max(0, int((seconds - _EPOCH) * 1000)) << 22


def _time_of(id: int) -> float:
    return (id >> 22) / 1000 + _EPOCH


class Discord(PolledSource[Settings]):
    def connect(self, stop: Event) -> Client:
        variable = self.settings.token_env
        token = secret_from(variable, "the Discord bot's token", error=SourceError)
        token = token.removeprefix("Bot ")
        return Client(
            "Discord",
            api_root(self.settings.url, _API),
            error=SourceError,
            headers={"Authorization": f"Bot {token}", "User-Agent": "DiscordBot (scout, 0.1)"},
            secrets=[token],
            advice={
                401: f"Check the bot's token in {variable}.",
                403: "Give the bot the View Channel and Read Message History permissions there.",
                404: "Check the channel's id, and that the bot is in its server.",
            },
            stop=stop,
        )

    def parts(self, poll: Poll) -> Mapping[str, Iterator[Batch]]:
        rest = Rest(poll.client)
        return {f"channel {id}": self._channel(poll, rest, id) for id in self.settings.channels}

    def _channel(self, poll: Poll, rest: Rest, id: str) -> Iterator[Batch]:
        """The mark has the last id of each busy thread, and a floor that stands for all others."""
        channel = rest.get(f"channels/{id}")
        kind = channel.get("type", 0)
        if kind == _CATEGORY:
            raise SourceError("this is a category; list the channels in it")
        start = _id_at(poll.since)
        mark = poll.marks.setdefault(f"channel {id}", {"floor": start, "last": {id: start}})
        last: dict[str, int] = mark["last"]

        def read(place: Channel) -> Iterator[Batch]:
            reader = _Reader(rest, place, channel.get("guild_id") or "@me")
            for batch, newest in reader.after(last.get(place["id"], mark["floor"])):
                last[place["id"]] = min(newest, _id_at(poll.now))
                yield batch

        if kind not in _FORUMS:
            yield from read(channel)
        if kind in _FORUMS or (kind in _TEXT and self.settings.threads):
            since = datetime.fromtimestamp(_time_of(mark["floor"]), UTC)
            for thread in rest.threads(channel, since):
                latest = thread.get("last_message_id")
                if not latest or int(latest) > last.get(thread["id"], mark["floor"]):
                    yield from read(thread)
            floor = _id_at(_time_of(max(last.values())) - _THREAD_OVERLAP_SECONDS)
            mark["floor"] = max(mark["floor"], floor)
            mark["last"] = {key: at for key, at in last.items() if key == id or at > mark["floor"]}


class _Reader:
    """Reads one channel or thread."""

    def __init__(self, rest: Rest, channel: Channel, guild: str) -> None:
        self._rest, self._channel, self._guild = rest, channel, guild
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
            yield read_items(reversed(page), self._post, noun="Discord message"), id
            if len(page) < PAGE_SIZE or id == previous:
                return
        # Without the permission, the list is empty rather than refused.
        is_behind = not self._thread and int(self._channel.get("last_message_id") or 0) > id
        if is_behind and not self._rest.get(path, limit=1):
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
        return parse_message(message, self._guild, channel, thread=self._thread, parent=parent)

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
