"""Neynar: a search for each keyword, a feed for each channel, and the replies of each team."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import batched
from threading import Event
from typing import Any

from scout_core import Batch, Post, SourceError, Thread, parse_time
from scout_http.api import (
    Client,
    Listing,
    Poll,
    PolledSource,
    ThreadReader,
    api_root,
    read_items,
    secret_from,
    sweep,
)

from ._casts import Cast, by_hash, listing_in, parse_cast, usernames
from ._conversation import read_conversation
from ._settings import NeynarSettings

_API = "https://api.neynar.com/v2/farcaster"
_WHOLE_CHANNEL = {"with_replies": "true", "with_recasts": "false", "members_only": "false"}


class Neynar(PolledSource[NeynarSettings]):
    def connect(self, stop: Event) -> Client:
        variable = self.settings.key_env
        key = secret_from(variable, "a Neynar API key", error=SourceError)
        return Client(
            "Neynar",
            api_root(self.settings.url, _API),
            error=SourceError,
            headers={"x-api-key": key},
            secrets=[key],
            advice={
                401: f"Check the API key in {variable}.",
                402: f"The key in {variable} is out of credits, or its plan has no search: "
                "set `search: false` and list channels, or use farcaster-hub.",
                403: f"The key in {variable} does not have this permission.",
            },
            stop=stop,
        )

    def parts(self, poll: Poll) -> Mapping[str, Iterator[Batch]]:
        settings, parts = self.settings, {}

        def add(name: str, listing: _Casts) -> None:
            overlap, is_search = settings.overlap_minutes * 60, isinstance(listing, _Search)
            parts[name] = sweep(poll, name, listing, overlap=overlap, is_search=is_search)

        # Searches come last: a plan without them ends the poll at the first.
        for channel in settings.channels:
            add(f"channel {channel}", _Channel(poll.client, settings, channel))
        for name in usernames(poll.team):
            add(f"replies by {name}", _Replies(poll.client, settings, name))
        for word in poll.keywords if settings.search else ():
            add(f"keyword {word!r}", _Search(poll.client, settings, word))
        return parts

    def follows(self, thread: Thread) -> bool:
        return thread.platform == "farcaster"

    def thread_reader(self, poll: Poll, threads: Sequence[Thread]) -> ThreadReader:
        return partial(read_conversation, poll, self.settings.min_user_score)


class _Casts(Listing):
    """A listing of the casts about one subject."""

    def __init__(self, client: Client, settings: NeynarSettings, subject: str) -> None:
        self._client, self._min_score, self._subject = client, settings.min_user_score, subject

    def _follow(self, path: str, **params: object) -> Iterator[Sequence[Any]]:
        cursor, used = None, {None}
        while True:
            listing = listing_in(self._client.get(path, params={**params, "cursor": cursor}).data)
            yield list(listing["casts"])
            if (cursor := (listing.get("next") or {}).get("cursor") or None) in used:
                return
            used.add(cursor)

    def stamp(self, item: Any) -> tuple[float, object]:
        return parse_time(item["timestamp"]).timestamp(), (item["hash"], item["text"])

    def build(self, items: Sequence[Any]) -> Batch:
        known = by_hash(items)
        parents = {str(cast.get("parent_hash") or "") for cast in known.values()}
        for hashes in batched(sorted(parents - known.keys() - {""}), 25):
            reply = self._client.get(
                "casts/", params={"casts": ",".join(hashes)}, accept=[400, 404]
            )
            if reply.status == 200:
                known |= by_hash(listing_in(reply.data)["casts"])
        return read_items(items, lambda cast: self._post(cast, known), noun="cast", id_key="hash")

    def _post(self, cast: Cast, parents: Mapping[str, Cast]) -> Post | None:
        score = cast["author"].get("score")
        return None if score is not None and score < self._min_score else parse_cast(cast, parents)


class _Channel(_Casts):
    def pages(self, floor: float, ceiling: float | None) -> Iterator[Sequence[Any]]:
        id = self._subject.rstrip("/").rpartition("/")[2]  # People write /dev, or paste its link.
        return self._follow("feed/channels/", channel_ids=id, limit=100, **_WHOLE_CHANNEL)


class _Search(_Casts):
    def pages(self, floor: float, ceiling: float | None) -> Iterator[Sequence[Any]]:
        term = self._subject
        if not re.fullmatch(r"\w+", term):  # Quoted, so that `c++` and `-` are no operators.
            term = '"{}"'.format(re.sub(r'["\\]', " ", term))
        # A day early, as the API does not say in which time zone it reads this.
        after = datetime.fromtimestamp(floor, UTC) - timedelta(days=1)
        query = f"{term} after:{after:%Y-%m-%dT%H:%M:%S}"
        if ceiling:  # A search that a throttle cut short goes on from where it was.
            query += f" before:{datetime.fromtimestamp(ceiling + 1, UTC):%Y-%m-%dT%H:%M:%S}"
        return self._follow("cast/search/", q=query, sort_type="desc_chron", limit=100)


class _Replies(_Casts):
    def pages(self, floor: float, ceiling: float | None) -> Iterator[Sequence[Any]]:
        fid = self._subject
        if not fid.isdigit():
            reply = self._client.get(
                "user/by_username/", params={"username": fid}, accept=[400, 404]
            )
            if reply.status != 200:  # The name is one from another platform.
                return
            fid = reply.data["user"]["fid"]
        yield from self._follow(
            "feed/user/replies_and_recasts/", fid=fid, filter="replies", limit=50
        )

    def _post(self, cast: Cast, parents: Mapping[str, Cast]) -> Post | None:
        """A member of the team is no bot, whatever their score."""
        return parse_cast(cast, parents)
