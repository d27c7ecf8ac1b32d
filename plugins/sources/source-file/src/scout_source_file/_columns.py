"""Finds Scout's fields among a file's columns, and says which it used."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ._dialects import DIALECT_KEYS, in_plain_form
from ._names import (
    BODIES,
    COMMENT_BODIES,
    FIELDS,
    KNOWN,
    MISSING,
    NAMES,
    REPLIES,
    TITLES,
    VAGUE_BODIES,
    squashed,
)
from ._rows import ROUNDED, Row

_OWN = frozenset(map(squashed, FIELDS))
_FIELDS = frozenset(FIELDS)
_LONGEST_VALUE = 20_000
_KEYS_KEPT = 200
_KEYS_SHOWN = 20

type _Cells = dict[str, tuple[str, Any]]
"""For each squashed name, the name as it was written and its value."""


class Columns:
    """`given` is the user's choice of a column for some fields. `A+B` joins columns into a text."""

    def __init__(self, given: Mapping[str, str]) -> None:
        self.given = given
        self._given = {
            field: tuple(map(squashed, name.split("+") if field == "text" else [name]))
            for field, name in given.items()
        }
        self._chosen = {name for names in self._given.values() for name in names}
        self._unmet = set(self._chosen)
        self._keys: dict[str, None] = {}
        self._used: dict[str, str] = {}
        self._plain_keys = set(FIELDS)
        """Scout's own names, and the names met so far that mean nothing to it."""

    def rank_header(self, cells: Iterable[str]) -> int:
        """How much a line looks like the header. It is 0 if the line names no text."""
        names = set(map(squashed, cells))
        if not self._chosen <= names:
            return 0
        is_sure = "text" in self._given or not names.isdisjoint(BODIES)
        if not is_sure and names.isdisjoint(TITLES + VAGUE_BODIES):
            return 0
        fields = sum(not names.isdisjoint(each) for each in NAMES.values())
        return 1 + is_sure + 2 * fields

    def has_body(self, record: Mapping[str, Any]) -> bool:
        """A reply from an API may have a `message`, such as "ok", beside its rows."""
        return self._has(record, {*self._given.get("text", BODIES)} - {"message"})

    def has_text(self, record: Mapping[str, Any]) -> bool:
        return self._has(record, {*self._given.get("text", BODIES + VAGUE_BODIES + TITLES)})

    def _has(self, record: Mapping[str, Any], names: set[str]) -> bool:
        return any(n in names and isinstance(v, str) for n, (_, v) in _cells(record).items())

    def values(self, record: Mapping[str, Any], row: Row) -> dict[str, Any]:
        """The row's values, with those that the record has under other names."""
        if self._is_plain(record):
            return row.values
        if len(self._keys) < _KEYS_KEPT:
            self._note_keys(record)
        cells = _cells(record)
        self._unmet -= cells.keys()
        values = {
            key: value
            for key, value in row.values.items()
            if key not in self._given and (key == "text" or not _is_missing(value))
        }
        if text := self._text(cells):
            values["text"] = text
        # Beside a comment, or beside another id, `post_id` names the thread.
        if "text" not in cells and not cells.keys().isdisjoint(("id", *COMMENT_BODIES)):
            values.pop("post_id", None)
            if "postid" not in self._chosen:
                cells.pop("postid", None)
        for field, names in NAMES.items():
            if found := next(self._usable(field, self._given.get(field, names), cells), None):
                values[field] = found
                if field == "id":
                    values.pop("post_id", None)
        if "links" in self._given:
            values["links"] = next(self._usable("links", self._given["links"], cells), [])
        date, time = values.get("created_at"), cells.get("time", ("", None))[1]
        if isinstance(date, str) and ":" not in date and re.match(r"\d\d?:\d\d", str(time)):
            values["created_at"], self._used[cells["time"][0]] = f"{date} {time}", "created_at"
        return in_plain_form(values, record)

    def _is_plain(self, record: Mapping[str, Any]) -> bool:
        """Most rows have no other name that Scout knows, and need none of this work."""
        return (
            not self.given
            and "text" in record
            and record.keys() <= self._plain_keys
            and all(_is_plain_value(key, value) for key, value in record.items())
        )

    def _note_keys(self, record: Mapping[str, Any]) -> None:
        """A known column that is blank is not ignored, and nor are replies, which are read too."""
        for key, value in record.items():
            if key in self._keys or (key in REPLIES and isinstance(value, list | dict)):
                continue
            is_known = squashed(key) in KNOWN
            if not (is_known and value in ("", None)):
                self._keys[key] = None
            if not is_known and squashed(key) not in DIALECT_KEYS:
                self._plain_keys.add(key)

    def _text(self, cells: _Cells) -> str:
        if "text" in self._given:
            return "\n\n".join(map(str, self._usable("text", self._given["text"], cells)))
        is_vague = cells.keys().isdisjoint(BODIES)
        body = str(next(self._usable("text", VAGUE_BODIES if is_vague else BODIES, cells), ""))
        if "text" in cells and body:
            return body  # Scout's own field is the whole post.
        title = str(next(self._usable("text", TITLES, cells), ""))
        if title and (_is_missing(body) or body in ("", "[removed]")):
            return title
        return body if body.startswith(title) else f"{title}\n\n{body}"

    def _usable(self, field: str, names: Iterable[str], cells: _Cells) -> Iterator[Any]:
        """A column that was only guessed at never costs its row: an odd value is passed over."""
        for name in names:
            if name not in cells or (name in self._chosen and field not in self._given):
                continue
            key, value = cells[name]
            if type(value) not in (str, int, float) and field != "links":
                continue
            if not (text := str(value).strip()) or (field != "text" and text in MISSING):
                continue
            is_odd = field != "text" and (len(text) > _LONGEST_VALUE or ROUNDED.fullmatch(text))
            if not is_odd or name in _OWN or name in self._chosen:
                self._used[key] = field
                yield value

    @property
    def unmet(self) -> list[str]:
        """The names that the user gave, and that no row had."""
        return [self.given[f] for f, names in self._given.items() if self._unmet & set(names)]

    def summary(self) -> str:
        """Empty if every column has one of Scout's own names."""
        read = {key.partition(".")[0] for key in self._used}.union(self._used)
        ignored = [
            key or "(no name)"
            for key in self._keys
            if key not in read and (squashed(key) not in _OWN or self.given)
        ]
        if not self._used or not (ignored or {*map(squashed, self._used)} - _OWN):
            return ""
        used = ", ".join(k if k == field else f"{k} as {field}" for k, field in self._used.items())
        if not ignored:
            return f"used {used}"
        more = f" and {len(ignored) - _KEYS_SHOWN} more" if ignored[_KEYS_SHOWN:] else ""
        listed = ", ".join(key[:40] for key in ignored[:_KEYS_SHOWN])
        return f"used {used}; ignored {listed}{more}. `--column FIELD=NAME` chooses otherwise"


def _is_plain_value(key: str, value: object) -> bool:
    if key in _FIELDS:
        return value.strip() not in MISSING if type(value) is str else type(value) is int
    return not isinstance(value, dict)  # An object may hold a field, as `account.acct` does.


def _is_missing(value: object) -> bool:
    return isinstance(value, str) and value.strip() in MISSING


def _cells(record: Mapping[str, Any], prefix: str = "") -> _Cells:
    """An object's keys count too, as `user.name`, to three levels."""
    nested: _Cells = {}
    cells: _Cells = {}
    for key, value in record.items():
        if not isinstance(value, dict):
            name = squashed(prefix + key)
            if name not in cells or cells[name][1] in ("", None):
                cells[name] = prefix + key, value
        elif prefix.count(".") < 2:
            nested |= _cells({str(k): v for k, v in value.items()}, f"{prefix}{key}.")
    return nested | cells
