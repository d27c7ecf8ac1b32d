"""The search source: one search for each keyword, and one for each member of a team."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from threading import Event
from typing import Any

from attrs import evolve, frozen

from scout_core import Batch, SourceError, Thread, Workspace, log
from scout_http.api import Client, Poll, PolledSource, ThreadReader, sweep

from ._appview import DID, HANDLE, POST_URI, Ask, with_parents
from ._events import team_of
from ._posts import batch_from_views, dig, list_at, text_at, thread_views, time_at
from ._session import Account, Refused
from ._settings import SearchSettings

_PAGE = 100
_DEPTH = 20
"""Each level of replies is two of JSON, and a reply nested over 64 deep is refused."""


class SearchSource(PolledSource[SearchSettings]):
    def __init__(self, workspace: Workspace, settings: SearchSettings) -> None:
        super().__init__(workspace, settings)
        self._account = Account(workspace.root, settings)

    def connect(self, stop: Event) -> Client:
        return self._account.connect(stop)

    def parts(self, poll: Poll) -> Mapping[str, Iterator[Batch]]:
        self._account.sign_in()  # Here, so that a login that fails is not tried for every part.
        ask, labels = self._account.ask, self.settings.skip_labels
        searches = {
            f"keyword {word!r}": _Search(ask, _as_query(word), labels) for word in poll.keywords
        } | {
            f"replies by {name}": _Search(ask, f"from:{name}", labels, replies_only=True)
            for name in sorted(team_of(poll.request.dossiers))
            if HANDLE.fullmatch(name) or DID.fullmatch(name)
        }
        overlap = self.settings.overlap_minutes * 60
        return {
            name: sweep(poll, name, search, overlap=overlap, is_search=not search.replies_only)
            for name, search in searches.items()
        }

    def follows(self, thread: Thread) -> bool:
        return thread.platform == "bluesky" and bool(POST_URI.fullmatch(thread.id))

    def thread_reader(self, poll: Poll, threads: Sequence[Thread]) -> ThreadReader:
        return self._read_thread

    def _read_thread(self, thread: Thread) -> Iterator[Batch]:
        """A team's post is asked for by itself if it lies too deep, or under a deleted one."""
        with_replies = set[str]()
        for uri in (thread.id, *reversed(thread.team_post_ids)):
            if uri in with_replies:
                continue
            params = {"uri": uri, "depth": _DEPTH, "parentHeight": 0}
            try:
                root = self._account.ask("app.bsky.feed.getPostThread", params)["thread"]
            except Refused as refusal:
                if refusal.code != "NotFound":
                    raise
                continue
            level = [root]
            for _ in range(_DEPTH):
                with_replies.update(text_at(node, "post", "uri") for node in level)
                level = [reply for node in level for reply in list_at(node, "replies")]
            yield batch_from_views(thread_views(root), self.settings.skip_labels)


def _as_query(keyword: str) -> str:
    """Quotes make a phrase of several words, and keep a symbol from acting as an operator."""
    return keyword if keyword.isalnum() else '"' + keyword.replace('"', " ") + '"'


@frozen
class _Search:
    ask: Ask
    query: str
    skip_labels: Sequence[str]
    replies_only: bool = False

    def pages(self, floor: float, ceiling: float | None) -> Iterator[Sequence[Any]]:
        """A cursor may end before the hits do. So after a long run of them, the search is made
        again for what came before its oldest."""
        while True:
            hits, oldest = 0, None
            for views in self._follow_cursor(floor, ceiling):
                yield views
                hits += len(views)
                oldest = next(filter(None, map(_sorted_at, reversed(views))), oldest)
            if hits < _PAGE // 2 or oldest is None:
                return
            ceiling = oldest.timestamp()

    def _follow_cursor(self, floor: float, ceiling: float | None) -> Iterator[list[Any]]:
        params = {"q": self.query, "sort": "latest", "limit": _PAGE, "since": _iso(floor)}
        if ceiling:  # `until` is exclusive, and other posts may share that instant.
            params["until"] = _iso(ceiling + 0.002)
        cursor, used = "", {""}
        while True:
            page = self.ask("app.bsky.feed.searchPosts", params | {"cursor": cursor or None})
            if not isinstance(views := dig(page, "posts"), list):
                raise SourceError("the reply to a search has no list of posts. Check `url`.")
            yield views
            # Filtering shortens pages, so only the cursor can say that there are no more.
            if (cursor := text_at(page, "cursor")) in used:
                return
            used.add(cursor)

    def stamp(self, item: Any) -> tuple[float, object]:
        if (at := _sorted_at(item)) is None:
            raise ValueError("it has no date")
        return at.timestamp(), [item["uri"], text_at(item, "record", "text")]

    def build(self, items: Sequence[Any]) -> Batch:
        if self.replies_only:
            replies = [item for item in items if dig(item, "record", "reply")]
            return batch_from_views(replies, skip_labels=())
        batch = batch_from_views(items, self.skip_labels)
        try:
            return evolve(batch, posts=tuple(with_parents(batch.posts, self.ask)))
        except SourceError as error:
            log.warning("%s. Some replies are stored without their parents.", error)
            return batch


def _sorted_at(view: Any) -> datetime | None:
    """The time that search goes by."""
    times = [time_at(view, "record", "createdAt"), time_at(view, "indexedAt")]
    return min(filter(None, times), default=None)


def _iso(seconds: float) -> str:
    moment = datetime.fromtimestamp(seconds, UTC)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
