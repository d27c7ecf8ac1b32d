"""A timeline for each hashtag and, with a token, a search for each keyword."""

import re
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from threading import Event
from typing import Any
from urllib.parse import urlsplit

from scout_core import Batch, SourceError, Thread, parse_time
from scout_http.api import (
    Client,
    Listing,
    Poll,
    PolledSource,
    Reply,
    ThreadReader,
    secret_from,
    sweep,
)

from ._server import Server, id_key
from ._settings import Settings

_DEFAULT_SERVER = "https://mastodon.social"
_IDS = "ids of followed posts"
_PAGE_SIZE = 40


class Mastodon(PolledSource[Settings]):
    def connect(self, stop: Event) -> Client:
        variable = self.settings.token_env
        token = (
            secret_from(variable, "a Mastodon access token", error=SourceError) if variable else ""
        )
        credential = (
            f"Check the token in {variable}: it needs the scopes read:statuses and read:search."
            if token
            else "This server shows hashtags only to its members: set `token_env`."
        )
        # Whatever path was pasted, the API is at the server's root.
        origin = urlsplit(self.settings.url or _DEFAULT_SERVER)._replace(path="", query="")
        return Client(
            "Mastodon",
            origin.geturl(),
            error=SourceError,
            headers={"Authorization": f"Bearer {token}"} if token else {},
            secrets=[token],
            advice={401: credential, 403: credential, 404: "Check `url`.", 422: credential},
            wait_for=_until_reset,
            stop=stop,
        )

    @property
    def _host(self) -> str:
        return urlsplit(self.settings.url or _DEFAULT_SERVER).netloc.rpartition("@")[2].lower()

    def parts(self, poll: Poll) -> Mapping[str, Iterator[Batch]]:
        settings, server = self.settings, self._server(poll)
        tags = settings.hashtags or _as_hashtags(poll.keywords)
        listings = {f"#{tag}": _Statuses(server, f"api/v1/timelines/tag/{tag}") for tag in tags}
        searched = set() if settings.hashtags else set(listings)
        for word in poll.keywords if settings.token_env else ():
            # Without `in:public`, the search takes in the account's private messages.
            query = '"{}" in:public'.format(word.replace('"', " "))
            name = f"keyword {word!r}"
            listings[name] = _Statuses(server, "api/v2/search", q=query, type="statuses")
            searched.add(name)
        overlap = settings.overlap_minutes * 60
        return {
            name: sweep(poll, name, listing, overlap=overlap, is_search=name in searched)
            for name, listing in listings.items()
        } | {_IDS: _forget_ids(poll)}

    def follows(self, thread: Thread) -> bool:
        return thread.platform == "mastodon" and thread.id.rpartition("/")[0] == self._host

    def thread_reader(self, poll: Poll, threads: Sequence[Thread]) -> ThreadReader:
        return self._server(poll).follow

    def _server(self, poll: Poll) -> Server:
        return Server(poll.client, self._host, poll.marks.setdefault(_IDS, {}))


def _as_hashtags(keywords: Sequence[str]) -> list[str]:
    """`Node.js` is written #nodejs. `C++` is not #c, and so has none."""
    tags = (re.sub(r"(?<=\w)[ .-](?=\w)", "", keyword.lstrip("#")) for keyword in keywords)
    return [tag for tag in tags if not re.search(r"[^\w\u0080-\U0010ffff]", tag)]


def _forget_ids(poll: Poll) -> Iterator[Batch]:
    if ids := poll.marks[_IDS]:
        stored = (uri for each in poll.threads() for uri in each.post_ids + each.team_post_ids)
        for key in ids.keys() - map(id_key, stored):
            del ids[key]
    yield from ()


def _until_reset(reply: Reply) -> float | None:
    with suppress(KeyError, ValueError):
        if reply.status == 429:
            reset = datetime.fromisoformat(reply.headers["x-ratelimit-reset"])
            return max(1, reset.timestamp() - time.time())
    return None


class _Statuses(Listing):
    def __init__(self, server: Server, path: str, **params: str) -> None:
        self._server, self._path, self._params = server, path, {"limit": _PAGE_SIZE, **params}

    def pages(self, floor: float, ceiling: float | None) -> Iterator[Sequence[Any]]:
        """Filters shorten pages, so only an empty one is the end."""
        oldest = None
        while True:
            params = {**self._params, "max_id": oldest}
            found = self._server.client.get(self._path, params=params).data
            statuses = found if isinstance(found, list) else list(found["statuses"])
            ids = [str(each["id"]) for each in statuses if isinstance(each, dict) and "id" in each]
            yield statuses
            if not ids:
                return
            oldest = min(ids, key=lambda id: (len(id), id))

    def stamp(self, item: Any) -> tuple[float, object]:
        return parse_time(item["created_at"]).timestamp(), (item["uri"], item["content"])

    def build(self, items: Sequence[Any]) -> Batch:
        return self._server.read(items)
