"""The search source. Its cursor is the time at which the last complete pass began."""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from datetime import datetime, timedelta
from typing import Any

from attrs import evolve

from scout_core import Batch, Dossier, Fetch, SourceError, Workspace, log
from scout_http.api import Stopped

from ._appview import DID, HANDLE, Ask, with_parents
from ._events import team_of
from ._posts import batch_from_views, dig, text_at, time_at
from ._session import Account, Refused
from ._settings import SearchSettings

_PAGE = 100
_MOST_PAGES = 1000
_OVERLAP = timedelta(hours=1)
"""Search orders by the date that a post claims, so one that is indexed late lands behind."""


class SearchSource:
    live = True

    def __init__(self, workspace: Workspace, settings: SearchSettings) -> None:
        self._workspace = workspace
        self._settings = settings

    def fetch(self, request: Fetch) -> Iterator[Batch]:
        if not (queries := _keyword_queries(request.dossiers)):
            raise SourceError("there is nothing to search for. Give a dossier some keywords.")
        began = self._workspace.now()
        since = request.since
        if request.cursor:
            since = min(datetime.fromisoformat(request.cursor), began) - _OVERLAP
        names = sorted(team_of(request.dossiers))
        team = [f"from:{name}" for name in names if HANDLE.fullmatch(name) or DID.fullmatch(name)]
        account = Account(self._workspace.root, self._settings, request.stop)
        with closing(account), suppress(Stopped):
            for query in queries + team:
                try:
                    yield from self._search(account.ask, query, since, of_team=query in team)
                except Refused as refusal:
                    if refusal.code != "BadQueryString":
                        raise
                    yield Batch(skipped=(f"the search for {query}: {refusal}",))
            yield Batch(cursor=began.isoformat())

    def _search(self, ask: Ask, query: str, since: datetime, *, of_team: bool) -> Iterator[Batch]:
        for number, views in enumerate(_pages(ask, query, since), 1):
            if of_team:  # Only their replies matter, to mark a post as answered.
                views = [view for view in views if dig(view, "record", "reply")]
            batch = batch_from_views(views, self._settings.skip_labels)
            try:
                batch = (
                    batch if of_team else evolve(batch, posts=(*with_parents(batch.posts, ask),))
                )
            except Refused as refusal:
                log.warning("%s. Some replies are stored without their parents.", refusal)
            if batch != Batch():
                yield batch
            if number == _MOST_PAGES:
                gap = f"the search for {query} was cut off after {number:,} pages."
                yield Batch(gaps=(f"{gap} Its earlier posts, from {since:%F}, were not read.",))
                return


def _keyword_queries(dossiers: Sequence[Dossier]) -> list[str]:
    """One for each keyword, since search has no dependable OR. Quotes make a phrase of it."""
    keywords = (keyword for each in dossiers for keyword in each.keywords + each.weak_keywords)
    phrases = (" ".join(keyword.text.replace('"', " ").lower().split()) for keyword in keywords)
    return [each if each.isalnum() else f'"{each}"' for each in dict.fromkeys(phrases) if each]


def _pages(ask: Ask, query: str, since: datetime) -> Iterator[list[Any]]:
    """Every hit once, newest first.

    A cursor may end before the hits do. So after a long run of them, the search is made again for
    what came before its oldest.
    """
    seen: set[str] = set()
    until: datetime | None = None
    while True:
        found, oldest = len(seen), until
        for views in _follow_cursor(ask, query, since, until):
            fresh = [view for view in views if text_at(view, "uri") not in seen]
            seen.update(text_at(view, "uri") for view in fresh)
            oldest = next(filter(None, map(_sorted_at, reversed(views))), oldest)
            yield fresh
        if len(seen) - found < _PAGE // 2 or oldest is None:
            return
        until = oldest + timedelta(milliseconds=1)  # Others may share its instant.


def _follow_cursor(
    ask: Ask, query: str, since: datetime, until: datetime | None
) -> Iterator[list[Any]]:
    params = {"q": query, "sort": "latest", "limit": _PAGE, "since": _iso(since)}
    params |= {"until": _iso(until)} if until else {}
    cursor, used = "", {""}
    while True:
        page = ask("app.bsky.feed.searchPosts", params | {"cursor": cursor or None})
        if not isinstance(views := dig(page, "posts"), list):
            raise SourceError("Bluesky's reply to a search has no list of posts. Check `url`.")
        yield views
        # Filtering shortens pages, so only the cursor can say that there are no more.
        if (cursor := text_at(page, "cursor")) in used:
            return
        used.add(cursor)


def _sorted_at(view: Any) -> datetime | None:
    times = [time_at(view, "record", "createdAt"), time_at(view, "indexedAt")]
    return min(filter(None, times), default=None)


def _iso(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
