"""Polls one feed, and hands over the entries that it did not have last time."""

from collections.abc import Iterator, Mapping
from threading import Event

from attrs import evolve

from scout_core import Batch, Post, Query, SourceError, Workspace
from scout_http.api import Client, Poll, PolledSource

from ._entries import batch_of, name_of, repeated_names, short_hash
from ._memory import Memory
from ._parsing import parse_feed
from ._settings import Settings

_VALIDATORS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
_ADVICE = {
    401: "The feed needs a login, and Scout reads only public ones.",
    403: "The site does not let Scout read it; check that the feed is public.",
    404: "Check the source's `url`.",
    410: "The feed is gone for good; remove this source.",
}
_ACCEPT = (
    "application/atom+xml, application/rss+xml, application/feed+json;q=0.9, "
    "application/xml;q=0.9, */*;q=0.5"
)
_CUT_OFF = "the end of the feed: it is cut off, and will be read again at the next poll"


class Feed(PolledSource[Settings]):
    def __init__(self, workspace: Workspace, settings: Settings) -> None:
        super().__init__(workspace, settings)
        self._workspace = workspace

    def connect(self, stop: Event) -> Client:
        return Client(
            "the site",
            self.settings.url,
            error=SourceError,
            headers={"Accept": _ACCEPT},
            advice=_ADVICE,
            stop=stop,
        )

    def parts(self, poll: Poll) -> Mapping[str, Iterator[Batch]]:
        return {"feed": self._poll(poll)}

    def _poll(self, poll: Poll) -> Iterator[Batch]:
        feed, mark = short_hash(self.settings.url), poll.marks.get("feed", {})
        last = Memory(**mark) if mark.get("feed") == feed else Memory(feed=feed)
        conditions = {} if last.is_from_first_release else last.conditions
        reply = poll.client.get(headers=conditions, expect_json=False, accept=[304])
        if reply.status == 304:
            return
        document = parse_feed(reply)
        repeated = repeated_names(document.entries).union(last.repeated)
        named = {name_of(entry, repeated): entry for entry in document.entries}
        unseen = last.unseen(named)
        if unseen and last.is_from_first_release:
            unseen = last.not_stored(named, self._stored(feed))
        batch = batch_of(feed, named, unseen)

        seen = {entry.fingerprint: short_hash(name) for name, entry in named.items()}
        validators = {ask: reply.headers.get(name, "") for name, ask in _VALIDATORS.items()}
        if document.is_cut_off:
            seen, validators = last.seen | seen, {}
            batch = evolve(batch, skipped=(*batch.skipped, _CUT_OFF))
        elif last.has_rolled_over(named, unseen):
            gap = (
                f"all {len(seen)} entries are new since the last poll, so older ones may have "
                "left the feed unread; lower `interval_seconds`"
            )
            batch = evolve(batch, gaps=(gap,))
        poll.marks["feed"] = Memory(
            feed=feed,
            conditions={ask: tag for ask, tag in validators.items() if tag and tag.isascii()},
            repeated=sorted(repeated),
            seen=seen or last.seen,
            contents=last.contents_with(named),
        ).as_mark()
        yield batch

    def _stored(self, feed: str) -> Iterator[Post]:
        evaluations = self._workspace.store.latest(Query(relevant_only=False))
        return (each.post for each in evaluations if each.post.id.startswith(f"{feed}:"))
