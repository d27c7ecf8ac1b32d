"""One search for each keyword, and one for each member of a team."""

import re
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import Any

from attrs import evolve

from scout_core import Batch, Post, SourceError, Thread, log
from scout_http.api import (
    MALFORMED,
    Client,
    Listing,
    Poll,
    PolledSource,
    ThreadReader,
    api_root,
    gather,
    read_items,
    refuses_all,
    sweep,
)

from ._items import item_text, parse_hit
from ._settings import Settings

_API = "https://hn.algolia.com/api/v1"
_MAX_HITS = 1_000
_USERNAME = re.compile(r"[A-Za-z0-9_-]{2,15}")
_EXACT = {"typoTolerance": "false", "queryType": "prefixNone"}


class HackerNews(PolledSource[Settings]):
    def connect(self, stop: Event) -> Client:
        blocked = "The search needs no key, so this address is blocked, or `url` is wrong."
        return Client(
            "Hacker News search",
            api_root(self.settings.url, _API),
            error=SourceError,
            advice={401: blocked, 403: blocked},
            stop=stop,
        )

    def parts(self, poll: Poll) -> Mapping[str, Iterator[Batch]]:
        queries = {
            f"keyword {word!r}": {"query": word, "tags": "(story,comment)", **_EXACT}
            for word in poll.keywords
        } | {
            f"replies by {name}": {"tags": f"comment,author_{name}"}
            for name in poll.team
            if _USERNAME.fullmatch(name)
        }
        return {
            name: sweep(
                poll,
                name,
                _Search(poll, query, self.settings.parent_lookups),
                overlap=self.settings.overlap_minutes * 60,
                is_search="query" in query,
            )
            for name, query in queries.items()
        }

    def follows(self, thread: Thread) -> bool:
        return thread.platform == "hackernews" and thread.id.isdecimal()

    def thread_reader(self, poll: Poll, threads: Sequence[Thread]) -> ThreadReader:
        def read(thread: Thread) -> Iterator[Batch]:
            # A search lists a story flat, where `items/` would nest it without limit.
            search = _Search(poll, {"tags": f"(story,comment),story_{thread.id}"}, lookups=0)
            yield search.build(gather(search.pages(0, None))[0])

        return read


class _Search(Listing):
    def __init__(self, poll: Poll, query: Mapping[str, str], lookups: int) -> None:
        self._client, self._may_match = poll.client, poll.request.may_match
        self._query, self._lookups_left = query, lookups

    def pages(self, floor: float, ceiling: float | None) -> Iterator[Sequence[Any]]:
        """No query reaches past 1,000 hits, so each page is a new query that ends earlier."""
        while True:
            bounds = f"created_at_i>={int(floor)}"
            if ceiling:
                bounds += f",created_at_i<={int(ceiling)}"
            params = {**self._query, "numericFilters": bounds, "hitsPerPage": _MAX_HITS}
            found = self._client.get("search_by_date", params=params).data
            hits = list(found["hits"])
            yield hits
            times = [hit.get("created_at_i") for hit in hits if isinstance(hit, dict)]
            seconds = {time for time in times if isinstance(time, int)}
            if not seconds or found.get("nbHits", 0) <= len(hits) < _MAX_HITS:
                return
            # The oldest second may have further hits, unless asking for it can bring no others.
            ceiling = min(seconds) - (len(seconds) == 1)

    def stamp(self, item: Any) -> tuple[float, object]:
        keys = ("objectID", "title", "story_text", "comment_text")
        return int(item["created_at_i"]), [item.get(key) for key in keys]

    def build(self, items: Sequence[Any]) -> Batch:
        batch = read_items(items, parse_hit, noun="Hacker News item", id_key="objectID")
        parents = {post.id: (post.text, post.author_id) for post in batch.posts}
        stories = {str(item.get("story_id")) for item in items if isinstance(item, dict)}
        wanted = dict.fromkeys(post.parent_id for post in batch.posts if self._needs_parent(post))
        # A comment on the story itself already has the story's title.
        parents |= self._look_up([id for id in wanted if id not in parents and id not in stories])
        return evolve(batch, posts=tuple(_with_parent(post, parents) for post in batch.posts))

    def _needs_parent(self, post: Post) -> bool:
        searched = " ".join([post.text, *post.links])
        return post.parent_id.isdigit() and (not self._may_match or self._may_match(searched))

    def _look_up(self, ids: Sequence[str]) -> dict[str, tuple[str, str]]:
        ids = ids[: self._lookups_left]
        self._lookups_left -= len(ids)
        found = {}
        with ThreadPoolExecutor(4) as pool:
            try:
                for id, item in zip(ids, pool.map(self._item, ids), strict=True):
                    if item and (text := item_text(item.get("title"), item.get("text"))[0]):
                        found[id] = (text, str(item.get("author") or ""))
            except (SourceError, *MALFORMED) as error:
                log.warning("Hacker News comments get their story's title as context: %s", error)
                self._lookups_left = 0
        return found

    def _item(self, id: str) -> Any:
        try:
            reply = self._client.get(f"items/{id}", accept=[404])
        except SourceError as error:
            if refuses_all(error) or error.args[0].transient:
                raise
            # An item comes with all its replies, which may be nested too deep to read.
            log.warning(
                "Replies to Hacker News item %s get their story's title as context: %s", id, error
            )
            return None
        return reply.data if reply.status != 404 else None


def _with_parent(post: Post, parents: Mapping[str, tuple[str, str]]) -> Post:
    if post.parent_id not in parents:
        return post
    text, author = parents[post.parent_id]
    return evolve(post, parent_text=text[:100_000], parent_author_id=author)
