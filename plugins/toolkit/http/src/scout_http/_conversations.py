"""Helps a source to read a whole thread: its pages, who answers whom, and what has gone."""

from collections.abc import Callable, Container, Iterable, Sequence
from typing import Any

from attrs import evolve

from scout_core import Deletion, Post, Thread

from ._client import OutOfRequests


def gather(pages: Iterable[Sequence[Any]]) -> tuple[list[Any], bool]:
    """The items of as many pages as the requests last for, and whether those are all of them."""
    items: list[Any] = []
    try:
        for page in pages:
            items += page
    except OutOfRequests:
        if not items:
            raise
        return items, False
    return items, True


def in_conversation(
    opener: Post | None, replies: Iterable[Post], is_from_team: Callable[[Post], bool]
) -> list[Post]:
    """Give a parent to each reply under a post, where the service only lists them in order.

    Others answer the team's latest post, or the opener if there is none. The team answers the
    opener first, and from then on the latest post by anyone else. A reply that names one of the
    posts as its parent keeps it.
    """
    known: dict[str, Post] = {}
    latest: dict[bool, Post] = {}
    if opener:
        known[opener.id] = latest[is_from_team(opener)] = opener
    placed = []
    for reply in replies:
        from_team = is_from_team(reply)
        addressed = latest.get(not from_team, opener) if True in latest else opener
        parent = known.get(reply.parent_id, addressed)
        placed.append(with_parent(reply, parent) if parent else reply)
        known[reply.id] = latest[from_team] = reply
    return placed


def with_parent(post: Post, parent: Post) -> Post:
    return evolve(
        post, parent_id=parent.id, parent_text=parent.text, parent_author_id=parent.author_id
    )


def deletions_in(thread: Thread, present: Container[str] = ()) -> tuple[Deletion, ...]:
    """Erasure cannot be undone, so `present` must have the id of every post that is left."""
    stored = (*thread.post_ids, *thread.team_post_ids)
    return tuple(Deletion(thread.platform, id) for id in stored if id not in present)
