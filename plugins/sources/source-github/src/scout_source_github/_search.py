"""Searches issues and pull requests, and fetches the comments in which the search found a word."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from itertools import islice
from typing import Any

from attrs import evolve

from scout_core import Batch, Post, SourceError
from scout_http.api import MALFORMED, Listing, Poll, pages_by_time, refuses_all

from ._api import PAGE_SIZE, Api, iso
from ._items import mentions, only, read, repo_of, stamp, thread_of, written_at
from ._settings import Settings
from ._threads import Issues

COMMENTS = "comments that have a keyword"

_LAST_PAGE = 10
_MOST_WAITING = 1_000
_MOST_A_POLL = 100
_REQUESTS_SPARED = 40


def query_for(keyword: str, settings: Settings) -> str:
    """Without `is:public`, a token would bring private text into alerts."""
    left_out = (f"-{'repo' if '/' in name else 'user'}:{name}" for name in settings.exclude_repos)
    phrase = keyword.replace('"', " ").replace("\\", " ")
    return " ".join([f'"{phrase}"', "is:public", *left_out])


def is_excluded(thread_id: str, settings: Settings) -> bool:
    repo = repo_of(thread_id)
    return repo in settings.exclude_repos or repo.partition("/")[0] in settings.exclude_repos


def is_news(post: Post, keywords: Sequence[str], start: float) -> bool:
    """A search goes by the last change to a thread, and so also finds its old posts."""
    return written_at(post) >= start and mentions(post, keywords)


class Search(Listing):
    def __init__(self, api: Api, poll: Poll, settings: Settings, keyword: str, kind: str) -> None:
        self._api, self._poll, self._settings, self._keyword = api, poll, settings, keyword
        bots = "-author:app/dependabot -author:app/renovate"
        self._query = " ".join(filter(None, [query_for(keyword, settings), kind, bots]))
        self._floor = poll.since

    def pages(self, floor: float, ceiling: float | None) -> Iterator[Sequence[Any]]:
        def ask(ceiling: float | None, page: int) -> tuple[list[Any], bool]:
            span = f"{iso(floor)}..{iso(ceiling)}" if ceiling else f">={iso(floor)}"
            if page > _LAST_PAGE:  # One second has more hits than a search reaches.
                return ask(ceiling and ceiling - 1, 1)
            found = self._api.search(f"{self._query} updated:{span}", page)
            return list(found["items"]), found["total_count"] > page * PAGE_SIZE

        self._floor = floor
        return pages_by_time(ask, stamp, ceiling)

    def stamp(self, item: Any) -> tuple[float, object]:
        return stamp(item)

    def build(self, items: Sequence[Any]) -> Batch:
        batch, start = read(self._api.host, items), min(self._floor, self._poll.since)
        news = (post for post in batch.posts if is_news(post, [self._keyword], start))
        batch = only(batch, (p for p in news if not is_excluded(p.thread_id, self._settings)))
        waiting = self._poll.marks.setdefault(COMMENTS, {})
        # What the first look-back finds is no news, however many polls later it is fetched.
        backfill_until = self._floor if self._poll.established else self._poll.now
        for item in items:
            with suppress(*MALFORMED):
                thread_id = thread_of(self._api.host, item["html_url"])
                if _matched_in_comment(item) and not is_excluded(thread_id, self._settings):
                    waiting.setdefault(thread_id, [self._floor, backfill_until])
        if dropped := list(waiting)[_MOST_WAITING:]:
            for thread_id in dropped:
                del waiting[thread_id]
            gap = f"the comments of {len(dropped)} issues were not read: too many are waiting"
            return evolve(batch, gaps=(gap,))
        return batch


def _matched_in_comment(item: Any) -> bool:
    kinds = [match.get("object_type") for match in item.get("text_matches") or ()]
    return bool(item["comments"]) and (not kinds or "IssueComment" in kinds)


def matched_comments(api: Api, poll: Poll, issues: Issues) -> Iterator[Batch]:
    """A hit is the issue, even if the word is in a comment. Without a token there are too few
    requests to fetch all of those at once, so they wait in the cursor, and some are left over for
    following threads."""
    waiting = poll.marks.get(COMMENTS, {})
    for thread_id, (start, backfill_until) in list(islice(waiting.items(), _MOST_A_POLL)):
        try:
            batch = issues.recent(thread_id)
        except (SourceError, *MALFORMED) as error:
            if refuses_all(error) or any(getattr(each, "transient", False) for each in error.args):
                waiting[thread_id] = waiting.pop(thread_id)  # To the back: it must block no other.
                raise
            batch = Batch(skipped=(f"the comments of {thread_id}: {error}",))
        del waiting[thread_id]
        batch = evolve(batch, backfill_until=datetime.fromtimestamp(backfill_until, UTC))
        yield only(batch, (post for post in batch.posts if is_news(post, poll.keywords, start)))
        if api.remaining <= _REQUESTS_SPARED:
            return
