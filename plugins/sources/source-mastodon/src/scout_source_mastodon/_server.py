"""A server's statuses with their threads. A thread is `HOST/ID`, by its first status's id there."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from attrs import evolve

from scout_core import Batch, Post, SourceError, Thread, log, sha256
from scout_http.api import MALFORMED, Client, deletions_in, read_items, refuses_all, with_parent

from ._statuses import parse_status

_GONE = (404, 410)
_SURELY_WHOLE = 20
"""Without a token, a context ends 20 deep or at 60 replies."""
_TEAM_POSTS = 3


def id_key(uri: str) -> str:
    """A `uri` has its author's name, which must not outlive erasure in a cursor."""
    return sha256(ascii(uri))[:12]


class Server:
    def __init__(self, client: Client, host: str, ids: dict[str, str]) -> None:
        """`ids` keeps the id that each followed post has on this server, by its `id_key`."""
        self.client, self._host, self._ids = client, host, ids

    def read(self, statuses: Sequence[Any]) -> Batch:
        """A reply names only its parent's id, so each costs a request."""
        return read_items(statuses, self._with_context, noun="Mastodon status")

    def _with_context(self, status: Any) -> Post | None:
        parent_id = status.get("in_reply_to_id")
        post = parse_status(status, f"{self._host}/{parent_id or status['id']}")
        if not (post and parent_id):
            return post
        try:
            ancestors = self.client.get(f"{_path(status['id'])}/context").data["ancestors"]
            root = ancestors[0]["id"] if ancestors else status["id"]
            post = evolve(post, thread_id=f"{self._host}/{root}")
            return _under(post, next((a for a in ancestors if a["id"] == parent_id), None))
        except (SourceError, *MALFORMED) as error:
            if refuses_all(error):
                raise
            log.warning("%s is stored without its parent: %s", post.url, error)
            return post

    def follow(self, thread: Thread) -> Iterator[Batch]:
        root_id = thread.id.rpartition("/")[2]
        root = self.client.get(_path(root_id), accept=_GONE)
        statuses = [root.data, *self._descendants(root_id)] if root.status == 200 else []
        if not 0 < len(statuses) <= _SURELY_WHOLE:
            for id in filter(None, map(self._id_of, thread.team_post_ids[-_TEAM_POSTS:])):
                statuses += self._descendants(id)
        by_id = {str(each.get("id")): each for each in statuses if isinstance(each, dict)}

        def parse(status: Any) -> Post | None:
            post = parse_status(status, thread.id)
            return post and _under(post, by_id.get(str(status.get("in_reply_to_id"))))

        present = {str(status.get("uri")): id for id, status in by_id.items()}
        self._ids |= {id_key(uri): id for uri, id in present.items()}
        yield read_items(by_id.values(), parse, noun="Mastodon status")
        for missing in deletions_in(thread, present):
            if self._is_gone(self._id_of(str(missing.post_id))):
                yield Batch(deletions=(missing,))

    def _id_of(self, uri: str) -> str | None:
        """A status that was written on this server has its id at the end of its `uri`."""
        is_local = uri.partition("://")[2].startswith(f"{self._host}/")
        return self._ids.get(id_key(uri)) or (uri.rpartition("/")[2] if is_local else None)

    def _descendants(self, id: str) -> list[Any]:
        reply = self.client.get(f"{_path(id)}/context", accept=_GONE)
        return list(reply.data["descendants"]) if reply.status == 200 else []

    def _is_gone(self, id: str | None) -> bool:
        reply = self.client.get(_path(id), accept=_GONE) if id else None
        return bool(reply and reply.status in _GONE and "error" in reply.data)


def _path(id: str) -> str:
    return f"api/v1/statuses/{quote(id, safe='')}"


def _under(post: Post, parent: Any) -> Post:
    with suppress(*MALFORMED):
        if parsed := parse_status(parent, post.thread_id):
            return with_parent(post, parsed)
    return post
