"""Reads each channel and each of its threads forwards, from the last message that it has."""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from threading import Event

from scout_core import Batch, SourceError
from scout_http.api import (
    Client,
    Poll,
    PolledSource,
    api_root,
    secret_from,
)

from ._reader import Reader
from ._rest import Channel, Rest
from ._settings import Settings

_API = "https://discord.com/api/v10"
_EPOCH = 1_420_070_400
_THREAD_OVERLAP_SECONDS = 3600
_TEXT, _FORUMS, _CATEGORY = (0, 5), (15, 16), 4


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
            reader = Reader(poll, rest, place, channel.get("guild_id") or "@me")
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
