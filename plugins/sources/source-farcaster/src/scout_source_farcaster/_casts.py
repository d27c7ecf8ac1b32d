"""Reads casts as Neynar sends them, and holds what both sources agree on."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from scout_core import Post, parse_time

type Cast = Mapping[str, Any]

_USERNAME = re.compile(r"[a-z0-9][a-z0-9-]{0,15}(\.base)?(\.eth)?")


def usernames(team: Iterable[str]) -> list[str]:
    """Those of a team's names that could be Farcaster usernames, or fids."""
    return [name for name in map(str.lower, team) if _USERNAME.fullmatch(name)]


def permalink(hash: str, username: str) -> str:
    return f"https://farcaster.xyz/{username or '~/conversations'}/{hash}"


def listing_in(response: Mapping[str, Any]) -> Any:
    """The object that has `casts` and `next`, which some endpoints wrap in `result`."""
    return response.get("result", response)


def parse_cast(cast: Cast, parents: Mapping[str, Cast]) -> Post | None:
    """A cast that is no reply has the cast that it quotes as its context."""
    embeds = [embed for embed in cast.get("embeds") or () if isinstance(embed, dict)]
    links = tuple(embed["url"] for embed in embeds if embed.get("url"))
    if not (text := cast["text"] or " ".join(links)):
        return None
    if parent_hash := cast.get("parent_hash"):
        parent = parents.get(
            parent_hash, {"hash": parent_hash, "author": cast.get("parent_author")}
        )
    else:
        parent = next((embed["cast"] for embed in embeds if embed.get("cast")), {})
    username = cast["author"].get("username") or ""
    return Post(
        platform="farcaster",
        id=cast["hash"],
        author=username,
        author_id=str(cast["author"]["fid"]),
        text=text,
        created_at=parse_time(cast["timestamp"]),
        url=permalink(cast["hash"], username),
        links=links,
        thread_id=cast.get("thread_hash") or "",
        parent_id=parent.get("hash") or "",
        parent_text=parent.get("text") or "",
        parent_author_id=str((parent.get("author") or {}).get("fid") or ""),
    )


def by_hash(casts: Iterable[Any]) -> dict[str, Cast]:
    return {str(cast.get("hash")): cast for cast in casts if isinstance(cast, dict)}
