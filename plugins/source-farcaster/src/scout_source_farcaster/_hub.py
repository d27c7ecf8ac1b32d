"""A hub's HTTP API: the casts in each channel, and the replies of each team."""

from base64 import b64decode
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from threading import Event
from typing import Any

from scout_core import Batch, Post, SourceError
from scout_http.api import Client, Listing, Poll, PolledSource, api_root, read_items, sweep

from ._casts import permalink, usernames
from ._settings import HubSettings

_EPOCH = 1_609_459_200
_NOT_FOUND = (400, 404)


class Hub(PolledSource[HubSettings]):
    def connect(self, stop: Event) -> Client:
        refused = "This hub wants a credential; use an open one, or the farcaster source."
        return Client(
            "the hub",
            api_root(self.settings.url, "/v1"),
            error=SourceError,
            advice={401: refused, 403: refused},
            stop=stop,
        )

    def parts(self, poll: Poll) -> Mapping[str, Iterator[Batch]]:
        client = poll.client
        name_of = cache(lambda fid: _username(client, fid))
        listings: dict[str, _Casts] = {
            f"channel {each}": _Channel(client, name_of, each) for each in self.settings.channels
        }
        for name in usernames(poll.team):
            listings[f"replies by {name}"] = _Replies(client, name_of, name)
        overlap = self.settings.overlap_minutes * 60
        return {name: sweep(poll, name, each, overlap=overlap) for name, each in listings.items()}


class _Casts(Listing):
    """A listing of the casts about one subject."""

    def __init__(self, client: Client, name_of: Callable[[int], str], subject: str) -> None:
        self._client, self._name_of, self._subject = client, name_of, subject

    def _follow(self, path: str, **params: object) -> Iterator[Sequence[Any]]:
        """A shard that has ended starts again, so it is `sweep` that sees when nothing is new."""
        params |= {"pageSize": 100, "reverse": "true"}
        while True:
            page = self._client.get(path, params=params).data
            yield list(page["messages"])
            params["pageToken"] = token = page.get("nextPageToken")
            if not page["messages"] or _is_last(token):
                return

    def stamp(self, item: Any) -> tuple[float, object]:
        return item["data"]["timestamp"] + _EPOCH, (item["hash"], self._body(item).get("text"))

    def build(self, items: Sequence[Any]) -> Batch:
        return read_items(items, self._post, noun="cast", id_key="hash")

    def _body(self, message: Any) -> Any:
        """Empty for a message that removes a cast."""
        return message["data"].get("castAddBody") or {}

    def _post(self, message: Any) -> Post | None:
        data, body = message["data"], self._body(message)
        links = tuple(embed["url"] for embed in body.get("embeds") or () if embed.get("url"))
        if not (text := self._text(body) or " ".join(links)):
            return None
        parent, username = body.get("parentCastId") or {}, self._name_of(data["fid"])
        return Post(
            platform="farcaster",
            id=message["hash"],
            author=username,
            author_id=str(data["fid"]),
            text=text,
            created_at=datetime.fromtimestamp(data["timestamp"] + _EPOCH, UTC),
            url=permalink(message["hash"], username),
            links=links,
            parent_id=parent.get("hash", ""),
            parent_text=self._parent_text(parent) if parent else "",
            parent_author_id=str(parent.get("fid", "")),
        )

    def _parent_text(self, id: Mapping[str, Any]) -> str:
        params = {"fid": id["fid"], "hash": id["hash"]}
        reply = self._client.get("castById", params=params, accept=_NOT_FOUND)
        return self._text(self._body(reply.data)) if reply.status == 200 else ""

    def _text(self, body: Any) -> str:
        """Mentions are cut out of the text, at positions that count UTF-8 bytes."""
        text = bytearray(body.get("text", "").encode(errors="replace"))
        mentions = zip(
            body.get("mentionsPositions") or (), body.get("mentions") or (), strict=False
        )
        for position, fid in reversed(list(mentions)):
            text[position:position] = f"@{self._name_of(fid) or fid}".encode()
        return text.decode(errors="replace")


class _Channel(_Casts):
    def pages(self, floor: float, ceiling: float | None) -> Iterator[Sequence[Any]]:
        url = self._subject
        if ":" not in url:
            url = f"https://warpcast.com/~/channel/{url.strip('/')}"
        return self._follow("castsByParent", url=url)


class _Replies(_Casts):
    def pages(self, floor: float, ceiling: float | None) -> Iterator[Sequence[Any]]:
        fid = self._subject
        if not fid.isdigit():
            reply = self._client.get("userNameProofByName", params={"name": fid}, accept=_NOT_FOUND)
            if reply.status != 200:  # The name is one from another platform.
                return
            fid = reply.data["fid"]
        yield from self._follow("castsByFid", fid=fid)

    def _post(self, message: Any) -> Post | None:
        return super()._post(message) if self._body(message).get("parentCastId") else None


def _is_last(token: str | None) -> bool:
    """The token never empties. It lists each shard's position, which is null at its end."""
    with suppress(ValueError):
        return not token or set(b64decode(token).strip(b"[]").split(b",")) == {b"null"}
    return False


def _username(client: Client, fid: int) -> str:
    reply = client.get("userDataByFid", params={"fid": fid}, accept=_NOT_FOUND)
    messages = reply.data.get("messages", [reply.data]) if reply.status == 200 else []
    fields = (message["data"]["userDataBody"] for message in messages)
    return next((str(f["value"]) for f in fields if f["type"] == "USER_DATA_TYPE_USERNAME"), "")
