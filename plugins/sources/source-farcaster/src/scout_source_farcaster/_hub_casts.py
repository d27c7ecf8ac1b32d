"""Reads casts as a hub sends them: those of a channel, an author or a thread."""

from base64 import b64decode
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from scout_core import Batch, Post, log
from scout_http.api import (
    Client,
    Poll,
    read_items,
)

from ._casts import permalink
from ._channels import WHERE_TO_LOOK

_EPOCH = 1_609_459_200
_NOT_FOUND = (400, 404)
_LONGEST_CHAIN = 50


class _Casts:
    """Reads the casts about one subject."""

    def __init__(self, client: Client, name_of: Callable[[int], str], subject: str) -> None:
        self._client, self._name_of, self._subject = client, name_of, subject
        self._casts: dict[str, Any] = {}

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
            thread_id=self._thread_id(message),
            parent_id=parent.get("hash", ""),
            parent_text=self._text(self._body(self._cast(parent))) if parent else "",
            parent_author_id=str(parent.get("fid", "")),
        )

    def _thread_id(self, message: Any) -> str:
        root = {"fid": message["data"]["fid"], "hash": message["hash"]}
        for _ in range(_LONGEST_CHAIN):
            if not (parent := self._body(message).get("parentCastId")):
                break
            root, message = parent, self._cast(parent)
        return f"{root['fid']}/{root['hash']}"

    def _cast(self, id: Mapping[str, Any]) -> Any:
        """One that has been removed has no body."""
        if id["hash"] not in self._casts:
            params = {"fid": id["fid"], "hash": id["hash"]}
            reply = self._client.get("castById", params=params, accept=_NOT_FOUND)
            self._casts[id["hash"]] = reply.data if reply.status == 200 else {"data": {}}
        return self._casts[id["hash"]]

    def _text(self, body: Any) -> str:
        """Mentions are cut out of the text, at positions that count UTF-8 bytes."""
        text = bytearray(body.get("text", "").encode(errors="replace"))
        mentions = zip(
            body.get("mentionsPositions") or (), body.get("mentions") or (), strict=False
        )
        for position, fid in reversed(list(mentions)):
            text[position:position] = f"@{self._name_of(fid) or fid}".encode()
        return text.decode(errors="replace")


class Channel(_Casts):
    def __init__(
        self, client: Client, name_of: Callable[[int], str], url: str, *, is_guess: bool
    ) -> None:
        super().__init__(client, name_of, url)
        self._is_guess = is_guess

    def pages(self, floor: float, ceiling: float | None) -> Iterator[Sequence[Any]]:
        for number, page in enumerate(self._follow("castsByParent", url=self._subject)):
            if self._is_guess and not (number or page):
                log.warning(
                    "The hub has no cast under %s. An older channel has another URL: "
                    "list the one that %s gives.",
                    self._subject,
                    WHERE_TO_LOOK + self._subject.rpartition("/")[2],
                )
            yield page


class Conversation(_Casts):
    def read(self, poll: Poll) -> Iterator[Batch]:
        """A hub lists only direct replies, so each cast costs a request. The team's go first."""
        waiting, met = deque([self._subject]), set[str]()
        while waiting:
            fid, hash = waiting.popleft().split("/")
            for page in self._follow("castsByParent", fid=fid, hash=hash):
                if not (fresh := [each for each in page if ascii(each) not in met]):
                    break
                met.update(map(ascii, fresh))
                batch = self.build(fresh)
                for post in batch.posts:
                    add = waiting.appendleft if poll.is_from_team(post) else waiting.append
                    add(f"{post.author_id}/{post.id}")
                yield batch

    def _post(self, message: Any) -> Post | None:
        self._casts[message["hash"]] = message
        return super()._post(message)

    def _thread_id(self, message: Any) -> str:
        return self._subject


class Replies(_Casts):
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


def username_of(client: Client, fid: int) -> str:
    reply = client.get("userDataByFid", params={"fid": fid}, accept=_NOT_FOUND)
    messages = reply.data.get("messages", [reply.data]) if reply.status == 200 else []
    fields = (message["data"]["userDataBody"] for message in messages)
    return next((str(f["value"]) for f in fields if f["type"] == "USER_DATA_TYPE_USERNAME"), "")
