"""The prefilter's short cut: drops rows without a keyword before any post is built."""

import re
from datetime import datetime
from typing import Annotated, Any

import msgspec

from scout_core import Batch, Fetch

from ._posts import COLUMNS
from ._rows import column_name

MISSES_A_BATCH = 50_000
_OTHER_KEYS = 200
_PLAIN_KEY = re.compile(r"[\w $@.:-]*")  # msgspec cannot name a field with just any text.

_Text = Annotated[str, msgspec.Meta(max_length=20_000)]
_Id = _Text | int | None
_UnixTime = Annotated[int, msgspec.Meta(ge=10**8, lt=10**13)]


class _Tidy(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    """The usual row, with types narrow enough for msgspec to vouch for it."""

    text: _Text
    platform: _Text | None = None
    id: _Id = None
    author: _Text | None = None
    author_id: _Id = None
    created_at: datetime | _UnixTime | None = None
    url: _Text | None = None
    links: tuple[_Text, ...] = ()
    parent_text: _Text | None = None
    parent_id: _Id = None
    parent_author_id: _Id = None


class Sieve:
    """Drops a row only if `post_of` would find no fault with it.

    Whatever it is unsure of goes the long way, so the prefilter never hides a bad row.
    """

    def __init__(self, request: Fetch) -> None:
        self.misses = 0
        self._may_match = request.may_match
        self._has_team = any(dossier.team for dossier in request.dossiers)
        self._others: set[str] = set()
        self._decoder: msgspec.json.Decoder[Any] = msgspec.json.Decoder(_Tidy)

    def batch(self) -> Batch:
        """Hand over the count of rows dropped."""
        misses, self.misses = self.misses, 0
        return Batch(passed_over=misses)

    def drops_line(self, line: str) -> bool:
        """With a batch due it lets a line through, so that the source gets its turn."""
        if self._may_match is None or self.misses >= MISSES_A_BATCH:
            return False
        try:
            row = self._decoder.decode(line)
        except ValueError:
            return False
        return self._drops(row)

    def drops(self, record: dict[str, Any]) -> bool:
        if self._may_match is None or "text" not in record:
            return False
        if unseen := record.keys() - COLUMNS - self._others:
            self._allow(unseen)
        try:
            row = msgspec.convert(record, self._decoder.type)
        except ValueError:
            return False
        return self._drops(row)

    def _allow(self, keys: set[str]) -> None:
        """Learn the file's own keys, such as `likes`, but for other spellings of a column."""
        if len(self._others) + len(keys) > _OTHER_KEYS:
            return
        self._others |= keys
        plain = filter(_PLAIN_KEY.fullmatch, self._others)
        kept = (key for key in plain if column_name(key, COLUMNS) not in COLUMNS)
        names = {f"other_{number}": key for number, key in enumerate(kept)}
        fields = [(name, Any, None) for name in names]
        wider = msgspec.defstruct("Wider", fields, bases=(_Tidy,), rename=names)
        self._decoder = msgspec.json.Decoder(wider)

    def _drops(self, row: _Tidy) -> bool:
        text, time = row.text, row.created_at
        ids = f"{row.id}{row.author_id or ''}{row.parent_id or ''}{row.parent_author_id or ''}"
        if (
            not text.strip()
            or "+" in ids  # As in 1.3E+18.
            or (type(time) is datetime and not 1 < time.year < 9999)
            or (type(time) is int and 10**10 <= time < 10**11)  # Neither seconds nor milliseconds.
            or (self._has_team and row.parent_id is not None)
            or not self._may_match
            or self._may_match("\n".join((text, *row.links)) if row.links else text)
        ):
            return False
        self.misses += 1
        return True
