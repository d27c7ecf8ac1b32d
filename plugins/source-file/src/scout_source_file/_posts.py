"""Scout's own row: how it becomes a post, and when it need not."""

import re
import unicodedata
from collections.abc import Callable
from datetime import datetime
from typing import Annotated, Any

import msgspec

from scout_core import Fetch, Post

from ._dates import read_time
from ._rows import Row, column_name, describe, folded

COLUMNS = (
    "text", "platform", "id", "post_id", "author", "author_id", "created_at", "url", "links",
    "parent_text", "parent_id", "parent_author_id",
)  # fmt: skip


def post_of(row: Row, day_first: bool | None) -> Post:
    """Raises `ValueError`, saying what is wrong with the row."""
    if "text" not in row.values:
        others = ", ".join(row.values)[:100]
        raise ValueError("text is missing or empty" + (f" (it has {others})" if others else ""))
    written = row.text("created_at")
    try:
        created_at = read_time(written, day_first) if written else None
    except ValueError as error:
        advice = ", or set files.day_first in scout.yaml" if "ambiguous" in str(error) else ""
        raise ValueError(f"created_at {error}{advice}") from error
    return Post(
        text=row.text("text"),
        platform=folded(row.text("platform")).rstrip(".") or "file",
        # In what Scout itself exports, `id` is the evaluation's.
        id=row.identifier("post_id") or row.identifier("id"),
        author=unicodedata.normalize("NFC", row.text("author").strip()),
        author_id=row.identifier("author_id"),
        created_at=created_at,
        url=row.text("url").strip(),
        links=_links(row.values.get("links", [])),
        parent_text=row.text("parent_text"),
        parent_id=row.identifier("parent_id"),
        parent_author_id=row.identifier("parent_author_id"),
    )


def _links(value: object) -> tuple[str, ...]:
    links = value.split() if isinstance(value, str) else value
    if not isinstance(links, list) or not all(isinstance(link, str) for link in links):
        raise ValueError(f"links must be a list of addresses, not {describe(value)}")
    return tuple(links)


_Text = Annotated[str, msgspec.Meta(max_length=5_000)]
_Id = _Text | Annotated[int, msgspec.Meta(ge=0)] | None
_UnixTime = Annotated[int, msgspec.Meta(ge=10**8, lt=10**13)]
_may_be_rounded = re.compile(r"[Ee]\+").search


class _Tidy(msgspec.Struct, gc=False):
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


def sure_miss(request: Fetch) -> Callable[[dict[str, Any]], bool]:
    """A quick test that a record has no keyword, and that `post_of` would find no fault with it.

    Whatever it is unsure of goes the long way, so the prefilter never hides a bad row.
    """
    if (may_match := request.may_match) is None:
        return lambda _: False
    has_team = any(dossier.team for dossier in request.dossiers)
    understood = set(_Tidy.__struct_fields__)

    def test(record: dict[str, Any]) -> bool:
        if not understood.issuperset(record):
            others = record.keys() - understood
            if len(understood) > 1000 or any(column_name(k, COLUMNS) in COLUMNS for k in others):
                return False
            understood.update(others)
        try:
            row = msgspec.convert(record, _Tidy)
        except ValueError:
            return False
        time = row.created_at
        if (
            not row.text.strip()
            or _may_be_rounded(f"{row.id} {row.author_id} {row.parent_id} {row.parent_author_id}")
            or (isinstance(time, datetime) and not 1 < time.year < 9999)
            or (isinstance(time, int) and 10**10 <= time < 10**11)
            or (has_team and row.parent_id is not None)
        ):
            return False
        return not may_match("\n".join((row.text, *row.links)) if row.links else row.text)

    return test
