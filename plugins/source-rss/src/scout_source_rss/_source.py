"""Polls one feed, and hands over the entries that it did not have last time."""

from collections.abc import Iterator, Mapping
from threading import Event
from typing import Any

from attrs import evolve

from scout_core import Batch, Post, SourceError
from scout_http.api import Client, Poll, PolledSource, read_items

from ._entries import Entry, name_of, parse_feed, repeated_names, short_hash
from ._settings import Settings

_VALIDATORS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
_ADVICE = {
    401: "The feed needs a login, and Scout reads only public ones.",
    403: "The site does not let Scout read it; check that the feed is public.",
    404: "Check the source's `url`.",
    410: "The feed is gone for good; remove this source.",
}
_FEWEST_FOR_A_GAP = 5


class Feed(PolledSource[Settings]):
    def connect(self, stop: Event) -> Client:
        accept = "application/atom+xml, application/rss+xml, application/xml;q=0.9, */*;q=0.5"
        return Client(
            "the site",
            self.settings.url,
            error=SourceError,
            headers={"Accept": accept},
            advice=_ADVICE,
            stop=stop,
        )

    def parts(self, poll: Poll) -> Mapping[str, Iterator[Batch]]:
        return {"feed": self._poll(poll)}

    def _poll(self, poll: Poll) -> Iterator[Batch]:
        feed = short_hash(self.settings.url)
        last: dict[str, Any] = poll.marks.get("feed", {})
        if last.get("feed") != feed:
            last = {"conditions": {}, "repeated": [], "seen": {}}
        reply = poll.client.get(headers=last["conditions"], expect_json=False, accept=[304])
        if reply.status == 304:
            return
        entries = parse_feed(reply)
        repeated = repeated_names(entries).union(last["repeated"])
        named = {name_of(entry, repeated): entry for entry in entries}
        by_guid = {entry.guid: name for name, entry in named.items() if entry.guid}

        def post(item: dict[str, str]) -> Post | None:
            entry = named[item["id"]]
            parent = by_guid.get(entry.replies_to, entry.replies_to)
            return _post(feed, item["id"], entry, parent, named.get(parent))

        unseen = [{"id": n} for n, entry in named.items() if entry.fingerprint not in last["seen"]]
        batch = read_items(unseen, post, noun="feed entry")
        seen = {entry.fingerprint: short_hash(name) for name, entry in named.items()}
        if _has_rolled_over(last["seen"], seen):
            gap = (
                f"all {len(seen)} entries are new since the last poll, so older ones may have "
                "left the feed unread; lower `interval_seconds`"
            )
            batch = evolve(batch, gaps=(gap,))
        validators = {ask: reply.headers.get(name, "") for name, ask in _VALIDATORS.items()}
        poll.marks["feed"] = {
            "feed": feed,
            "conditions": {ask: tag for ask, tag in validators.items() if tag and tag.isascii()},
            "repeated": sorted(repeated),
            "seen": seen or last["seen"],
        }
        yield batch


def _has_rolled_over(before: Mapping[str, str], after: Mapping[str, str]) -> bool:
    """Whether a feed that keeps only its latest entries has none left from the last poll."""
    in_common = before.keys() & after.keys() or set(before.values()) & set(after.values())
    return len(after) >= len(before) >= _FEWEST_FOR_A_GAP and not in_common


def _post(
    feed: str, name: str, entry: Entry, parent_name: str, parent: Entry | None
) -> Post | None:
    if not entry.text:
        return None
    return Post(
        platform="rss",
        id=f"{feed}:{name}",
        author=entry.author,
        text=entry.text,
        created_at=entry.created_at,
        url=entry.link,
        links=entry.links,
        parent_id=f"{feed}:{parent_name}" if parent_name else "",
        parent_text=parent.text[:100_000] if parent else "",
        parent_author_id=parent.author if parent else "",
    )
