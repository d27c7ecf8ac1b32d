"""Adds what the stream leaves out: handles, labels and the text of parents."""

import re
import time
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import batched
from threading import Event
from typing import Any

from attrs import evolve

from scout_core import Post, SourceError, log
from scout_http.api import Client

from ._posts import COLLECTION, handle_of, is_labelled, list_at, text_at, texts_by_uri

type Ask = Callable[[str, dict[str, Any]], Any]
"""Calls an XRPC query with its parameters."""

_A_CALL = 25
_REST_SECONDS = 30
_LONGEST_TEXT = 3000

# One malformed name would make the server refuse the whole call.
HANDLE = re.compile(r"([a-z0-9]([a-z0-9-]*[a-z0-9])?\.)+[a-z]([a-z0-9-]*[a-z0-9])?")
_DID = r"did:[a-z]+:[\w.:%-]{0,2000}[\w.-]"
DID = re.compile(_DID, re.ASCII)
POST_URI = re.compile(rf"at://{_DID}/{re.escape(COLLECTION)}/[\w.:~-]{{1,512}}", re.ASCII)


def with_parents(posts: Sequence[Post], ask: Ask) -> list[Post]:
    """Fill in each parent's text. One that is deleted or hidden stays empty."""
    wanted = {p.parent_id for p in posts if not p.parent_text and POST_URI.fullmatch(p.parent_id)}
    texts = texts_by_uri(_look_up(ask, "app.bsky.feed.getPosts", "uris", wanted, "posts"))
    return [
        evolve(post, parent_text=texts[post.parent_id][:_LONGEST_TEXT])
        if post.parent_id in texts
        else post
        for post in posts
    ]


def _look_up(ask: Ask, method: str, parameter: str, names: Iterable[str], key: str) -> list[Any]:
    replies = (ask(method, {parameter: list(some)}) for some in batched(sorted(names), _A_CALL))
    return [item for reply in replies for item in list_at(reply, key)]


class AppView:
    """While it is down, posts go on without what it adds: it must never hold the stream back."""

    def __init__(self, url: str, team: Collection[str], stop: Event) -> None:
        self.team = {name: "" for name in team if DID.fullmatch(name)}
        """The handle of each member of a team, by DID."""
        self._unresolved = {name for name in team if HANDLE.fullmatch(name)}
        self._client = Client(
            "Bluesky's AppView", url, error=SourceError, timeout=5, attempts=1, stop=stop
        )
        self._resting_until = 0.0 if url else float("inf")

    def close(self) -> None:
        self._client.close()

    def resolve_team(self) -> None:
        if self._unresolved:
            profiles = self._profiles(self._unresolved)
            self.team |= {did: handle_of(profile) for did, profile in profiles.items()}
            if time.monotonic() >= self._resting_until:
                self._unresolved.clear()

    def complete(self, posts: Sequence[Post], skip_labels: Collection[str]) -> list[Post]:
        """Authors are asked for, not the posts themselves, which may not be indexed yet."""
        profiles = self._profiles({p.author_id for p in posts if DID.fullmatch(p.author_id)})
        handles = self.team | {did: handle_of(profile) for did, profile in profiles.items()}
        kept = [
            evolve(post, author=handles.get(post.author_id, ""))
            for post in posts
            if not is_labelled(profiles.get(post.author_id), skip_labels)
        ]
        return with_parents(kept, self._ask)

    def _profiles(self, actors: Iterable[str]) -> dict[str, Any]:
        found = _look_up(self._ask, "app.bsky.actor.getProfiles", "actors", actors, "profiles")
        return {text_at(profile, "did"): profile for profile in found}

    def _ask(self, method: str, params: dict[str, Any]) -> Any:
        if time.monotonic() < self._resting_until:
            return None
        try:
            return self._client.get(f"xrpc/{method}", params=params).data
        except SourceError as error:
            log.warning("%s. For now, posts are stored without handles or parents.", error)
            self._resting_until = time.monotonic() + max(_REST_SECONDS, error.args[0].wait or 0)
            return None
