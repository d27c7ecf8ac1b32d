"""The calls that Scout makes to Discord's REST API, during one poll."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any

from scout_core import parse_time
from scout_http.api import Client

type Channel = Mapping[str, Any]

PAGE_SIZE = 100
_MESSAGE_CONTENT_FLAGS = 1 << 18 | 1 << 19


class Rest:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._active: dict[str, list[Channel]] = {}

    def get(self, path: str, *, absent: Collection[int] = (), **params: object) -> Any:
        """The reply's JSON, or None for a status in `absent`."""
        reply = self._client.get(path, params=params, accept=absent)
        # Too many 429s get an address banned, so a spent bucket is waited out.
        if reply.headers.get("x-ratelimit-remaining") == "0":
            with suppress(KeyError, ValueError):
                self._client.pause(float(reply.headers["x-ratelimit-reset-after"]))
        return None if reply.status in absent else reply.data

    def message(self, channel: str, id: str) -> Any:
        return self.get(f"channels/{int(channel)}/messages/{int(id)}", absent=[403, 404])

    def is_deleted(self, channel: str, id: int) -> bool:
        """A message that the bot may not read is a 403 instead."""
        path = f"channels/{int(channel)}/messages/{id}"
        return self._client.get(path, accept=[403, 404]).status == 404

    def threads(self, channel: Channel, since: datetime) -> Iterator[Channel]:
        """A channel's open threads, and the public ones that were archived after `since`."""
        guild = channel["guild_id"]
        if guild not in self._active:
            found = self.get(f"guilds/{guild}/threads/active", absent=[404])
            self._active[guild] = found["threads"] if found else []
        yield from (each for each in self._active[guild] if each.get("parent_id") == channel["id"])

        path, before = f"channels/{channel['id']}/threads/archived/public", None
        while page := self.get(path, absent=[404], limit=PAGE_SIZE, before=before):
            last = before
            for thread in page["threads"]:
                before = thread["thread_metadata"]["archive_timestamp"]
                if parse_time(before) < since:
                    return
                yield thread
            if not page.get("has_more") or before == last:
                return

    def may_read_content(self) -> bool | None:
        """Whether the bot has the Message Content intent, or None if Discord does not say."""
        application = self.get("applications/@me", absent=[403, 404]) or {}
        flags = application.get("flags")
        return None if flags is None else bool(flags & _MESSAGE_CONTENT_FLAGS)
