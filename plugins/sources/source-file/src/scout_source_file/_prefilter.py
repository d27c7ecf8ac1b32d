"""The prefilter's short cut: drops rows without a keyword before any post is built."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from itertools import batched, chain, count
from typing import Annotated, Any

import msgspec

from scout_core import Batch, Fetch

from ._dates import DateOrder, depends_on_order
from ._json import MAX_DEPTH
from ._names import FIELDS, NAMES, squashed
from ._rows import column_name

MISSES_A_BATCH = 50_000
_OTHER_KEYS = 200
_TEXTS_A_TRY = 10
_OF_A_REPLY = NAMES["parent_id"] + NAMES["thread_id"]
# msgspec cannot name a field with just any text.
_PLAIN_KEY = re.compile(r'[^"\\\0-\x1f\ud800-\udfff]*')

_Text = Annotated[str, msgspec.Meta(max_length=20_000)]
_Id = _Text | int | None


class _UsualRow(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    """The usual row, with types narrow enough for msgspec to vouch for it."""

    text: _Text
    platform: _Text | None = None
    id: _Id = None
    author: _Text | None = None
    author_id: _Id = None
    created_at: datetime | float | None = None
    url: _Text | None = None
    links: tuple[_Text, ...] = ()
    parent_text: _Text | None = None
    parent_id: _Id = None
    parent_author_id: _Id = None
    thread_id: _Id = None


_UNREAD = _UsualRow(text="")
"""Stands for a line that is no usual row. A row with no text is never dropped."""


class Prefilter:
    """Drops a row only if `post_of` would find no fault with it.

    Whatever it is unsure of goes the long way, so the prefilter never hides a bad row.
    """

    def __init__(self, request: Fetch, order: DateOrder) -> None:
        self.misses = 0
        self._order = order
        self._other_dates: list[str] = []
        self._may_match = request.may_match
        self._has_team = any(dossier.team for dossier in request.dossiers)
        self._others: dict[str, Any] = {}
        self._decoder: msgspec.json.Decoder[Any] = msgspec.json.Decoder(_UsualRow)

    def batch(self) -> Batch:
        """Hand over the count of rows dropped."""
        misses, self.misses = self.misses, 0
        return Batch(passed_over=misses)

    def sift(self, lines: Sequence[bytes | None]) -> Sequence[int]:
        """The places of the lines that are not dropped. With a batch due that is all of them, so
        that the source gets its turn."""
        if self._may_match is None or self.misses >= MISSES_A_BATCH:
            return range(len(lines))
        if self._others:  # Only a key of the file's own can hold something that is nested.
            lines = list(map(_if_shallow, lines))
        decode, rows = self._decoder.decode, []
        for line in lines:
            try:
                rows.append(decode(line or b""))
            except ValueError:
                rows.append(_UNREAD)
        texts = ["\n".join((row.text, *row.links)) if row.links else row.text for row in rows]
        return self._kept(rows, _hits_among(texts, self._may_match))

    def drops(self, record: dict[str, Any]) -> bool:
        """A row with new keys is let through, so that the user is told what became of them."""
        if self._may_match is None or "text" not in record:
            return False
        if unseen := record.keys() - FIELDS - self._others.keys():
            self._allow({key: record[key] for key in unseen})
            return False
        if not isinstance(text := record["text"], str) or self._may_match(text):
            return False
        try:
            row = msgspec.convert(record, self._decoder.type)
        except ValueError:
            return False
        return not self._kept([row], [any(map(self._may_match, row.links))])

    def _allow(self, samples: dict[str, Any]) -> None:
        """Learn the file's own keys, such as `likes`, but for other spellings of a column."""
        if len(self._others) + len(samples) > _OTHER_KEYS:
            return
        self._others |= samples
        plain = filter(_PLAIN_KEY.fullmatch, self._others)
        kept = (key for key in plain if column_name(key, FIELDS) not in FIELDS)
        if self._has_team:
            kept = (key for key in kept if squashed(key) not in _OF_A_REPLY)
        names = {f"other_{number}": key for number, key in enumerate(kept)}
        self._other_dates = [name for name, key in names.items() if self._may_show_order(key)]
        fields = [(name, Any, None) for name in names]
        wider = msgspec.defstruct("Wider", fields, bases=(_UsualRow,), rename=names)
        self._decoder = msgspec.json.Decoder(wider)

    def _may_show_order(self, key: str) -> bool:
        """A row that is dropped can still show whether the day comes first in its column."""
        sample = self._others[key]
        return squashed(key) in NAMES["created_at"] and (not sample or depends_on_order(sample))

    def _kept(self, rows: Sequence[_UsualRow], hits: Iterable[bool]) -> list[int]:
        kept = [
            place
            for place, row, is_hit in zip(count(), rows, hits)
            if is_hit
            or not row.text.strip()
            or (type(row.id) is str and "+" in row.id)  # As in 1.3E+18.
            or not (
                row.parent_id is row.thread_id is row.author_id is row.parent_author_id is None
                or self._has_harmless_ids(row)
            )
        ]
        for name in self._other_dates:
            for place in set(range(len(rows))).difference(kept):
                self._order.note(getattr(rows[place], name))
        self.misses += len(rows) - len(kept)
        return kept

    def _has_harmless_ids(self, row: _UsualRow) -> bool:
        """None was mangled by a spreadsheet, and the row cannot be a reply to the team."""
        if self._has_team and (row.parent_id is not None or row.thread_id is not None):
            return False
        return "+" not in f"{row.author_id}{row.parent_id}{row.parent_author_id}{row.thread_id}"


def _if_shallow(line: bytes | None) -> bytes | None:
    return line if line and line.count(b"[") + line.count(b"{") <= MAX_DEPTH else None


def _hits_among(texts: Sequence[str], may_match: Callable[[str], bool]) -> Iterable[bool]:
    """Hits are rare, so texts are first tried several at a time. ASCII ones are quicker to try, and
    so are kept together."""
    groups = batched(sorted(texts, key=str.isascii), _TEXTS_A_TRY)
    likely = (group for group in groups if may_match("\n".join(group)))
    hits = set(filter(may_match, chain.from_iterable(likely)))
    return map(hits.__contains__, texts)
