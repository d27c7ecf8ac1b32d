"""One search of a site's questions for each keyword."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from threading import Event
from typing import Any

from scout_core import Batch, Thread
from scout_http.api import (
    Client,
    Listing,
    Poll,
    PolledSource,
    ThreadReader,
    pages_by_time,
    read_items,
    sweep,
)

from ._api import Api, connect
from ._items import parse_question
from ._settings import Settings
from ._threads import Threads


class StackExchange(PolledSource[Settings]):
    _api: Api
    """The searches and the threads of a poll share it, so that a `backoff` holds for both."""

    def connect(self, stop: Event) -> Client:
        return connect(self.settings, stop)

    def parts(self, poll: Poll) -> Mapping[str, Iterator[Batch]]:
        self._api, site = Api(poll, self.settings), self.settings.site
        searches = {f"keyword {word!r}": _Search(self._api, site, word) for word in poll.keywords}
        overlap = self.settings.overlap_minutes * 60
        return {
            name: sweep(poll, name, search, overlap=overlap, is_search=True)
            for name, search in searches.items()
        }

    def follows(self, thread: Thread) -> bool:
        pattern = rf"{re.escape(self.settings.site)}/q/\d+"
        return thread.platform == "stackexchange" and bool(re.fullmatch(pattern, thread.id))

    def thread_reader(self, poll: Poll, threads: Sequence[Thread]) -> ThreadReader:
        return Threads(self._api, poll, self.settings.site, threads).read


class _Search(Listing):
    def __init__(self, api: Api, site: str, keyword: str) -> None:
        self._api, self._site = api, site
        # Quotes make a phrase of several words, and keep a symbol from acting as an operator.
        self._query = keyword if keyword.isalnum() else '"' + keyword.replace('"', " ") + '"'

    def pages(self, floor: float, ceiling: float | None) -> Iterator[Sequence[Any]]:
        """By time, since without a key no page past the 25th is served."""

        def ask(ceiling: float | None, page: int) -> tuple[list[Any], bool]:
            span = {"fromdate": int(floor), "todate": ceiling and int(ceiling)}
            return self._api.get("search/advanced", q=self._query, page=page, **span)

        return pages_by_time(ask, self.stamp, ceiling)

    def stamp(self, item: Any) -> tuple[float, object]:
        keys = ("question_id", "title", "body")
        return int(item["creation_date"]), [item.get(key) for key in keys]

    def build(self, items: Sequence[Any]) -> Batch:
        parse = partial(parse_question, self._site)
        return read_items(items, parse, noun="Stack Exchange question", id_key="question_id")
