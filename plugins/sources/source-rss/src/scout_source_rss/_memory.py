"""What a source's cursor remembers of its feed, so that no entry is handed over twice."""

from collections.abc import Iterable, Mapping
from typing import Any

from attrs import asdict, field, frozen

from scout_core import Post

from ._entries import Entry, short_hash

_FEWEST_FOR_A_GAP = 5
_DEPARTED_KEPT = 500


@frozen(kw_only=True)
class Memory:
    """It holds hashes, and no text."""

    feed: str
    conditions: dict[str, str] = field(factory=dict)
    """The headers that ask for the feed only if it has changed."""
    repeated: list[str] = field(factory=list)
    """The guids and links that several entries have had."""
    seen: dict[str, str] = field(factory=dict)
    """The name for each fingerprint of the last poll."""
    contents: dict[str, str] | None = None
    """The first name for each content key, latest last. Scout 0.1 did not keep these."""

    @property
    def is_from_first_release(self) -> bool:
        return bool(self.seen) and self.contents is None

    def as_mark(self) -> dict[str, Any]:
        return asdict(self)

    def unseen(self, named: Mapping[str, Entry]) -> list[str]:
        """An entry whose twin has left the feed is that entry, under a new guid and link."""
        present = set(map(short_hash, named))
        renamed = {key for key, name in (self.contents or {}).items() if name not in present}
        return [
            name
            for name, entry in named.items()
            if entry.fingerprint not in self.seen and entry.content_key not in renamed
        ]

    def not_stored(self, named: Mapping[str, Entry], stored: Iterable[Post]) -> list[str]:
        """As `unseen`, after an upgrade: Scout 0.1 read some texts differently."""
        names = set(self.seen.values())
        traces = {trace for post in stored for trace in (post.url, _squeezed(post.text)) if trace}
        traces -= {each.link for each in named.values() if short_hash(each.link) in self.repeated}
        return [
            name
            for name in self.unseen(named)
            if short_hash(name) not in names
            and traces.isdisjoint((named[name].link, _squeezed(named[name].text)))
        ]

    def has_rolled_over(self, named: Mapping[str, Entry], unseen: list[str]) -> bool:
        """Whether a feed that keeps only its latest entries has none left from the last poll."""
        all_new = len(unseen) == len(named) >= len(self.seen) >= _FEWEST_FOR_A_GAP
        return all_new and set(self.seen.values()).isdisjoint(map(short_hash, named))

    def contents_with(self, named: Mapping[str, Entry]) -> dict[str, str]:
        contents = dict(self.contents or {})
        for name, entry in named.items():
            contents[entry.content_key] = contents.pop(entry.content_key, short_hash(name))
        return dict(list(contents.items())[-len(named) - _DEPARTED_KEPT :])


def _squeezed(text: str) -> str:
    return short_hash("".join(text.split()))
