"""Reads a whole thread from Neynar."""

from collections.abc import Iterator
from typing import Any

from attrs import evolve

from scout_core import Batch, Post, Thread
from scout_http.api import Poll, read_items

from ._casts import Cast, by_hash, parse_cast

_DEPTH = 5


def read_conversation(poll: Poll, min_score: float, thread: Thread) -> Iterator[Batch]:
    """Neynar serves five levels of replies, so a team's cast lower down is asked for by itself."""
    with_replies = set[str]()
    for top in (thread.id.rpartition("/")[2], *reversed(thread.team_post_ids)):
        for root in () if top in with_replies else _pages(poll, top):
            casts = list(_flattened(root, 0))
            with_replies.update(by_hash(cast for cast, depth in casts if depth < _DEPTH))
            yield _read(poll, min_score, thread, [cast for cast, _ in casts])


def _pages(poll: Poll, hash: str) -> Iterator[Cast]:
    params = {"identifier": hash, "type": "hash", "reply_depth": _DEPTH, "limit": 50}
    cursor, used = None, {None}
    while True:
        reply = poll.client.get(
            "cast/conversation/", params=params | {"cursor": cursor}, accept=[404]
        )
        if reply.status == 404:
            return
        yield reply.data["conversation"]["cast"]
        if (cursor := (reply.data.get("next") or {}).get("cursor") or None) in used:
            return
        used.add(cursor)


def _flattened(cast: Any, depth: int) -> Iterator[tuple[Any, int]]:
    yield cast, depth
    for reply in (cast.get("direct_replies") or ()) if isinstance(cast, dict) else ():
        yield from _flattened(reply, depth + 1)


def _read(poll: Poll, min_score: float, thread: Thread, casts: list[Any]) -> Batch:
    parents = by_hash(
        cast for cast in casts if isinstance(cast, dict) and isinstance(cast.get("author"), dict)
    )

    def parse(cast: Cast) -> Post | None:
        post, score = parse_cast(cast, parents), cast["author"].get("score")
        if post and (score is None or score >= min_score or poll.is_from_team(post)):
            return evolve(post, thread_id=thread.id)
        return None

    return read_items(casts, parse, noun="cast", id_key="hash")
