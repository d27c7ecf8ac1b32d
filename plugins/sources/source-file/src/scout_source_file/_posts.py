"""Scout's own row, and how it becomes a post."""

import unicodedata
from contextlib import suppress
from datetime import datetime

from attrs import evolve, frozen

from scout_core import Post

from ._dates import depends_on_order, read_time
from ._rows import Row, describe, folded


@frozen
class Item(Row):
    """A row whose values have Scout's names."""

    where: str
    literal: Row | None
    """The row without other names or missing values understood, if that is different."""


def post_of(item: Item, day_first: bool | None) -> tuple[Post, str]:
    """The post, and what is wrong with its date. Raises `ValueError` for any other fault."""
    created_at, problem = None, ""
    try:
        created_at = _time(item, day_first)
    except ValueError as error:
        advice = ", or set files.day_first in scout.yaml" if "ambiguous" in str(error) else ""
        problem = f"created_at {error}{advice}"
    post = _post(item, created_at)
    earlier = []
    if item.literal:  # Scout 0.1 read it so.
        with suppress(ValueError):
            earlier.append(_post(item.literal, _time(item.literal, day_first)))
            earlier.append(evolve(post, text=earlier[0].text))  # A leading ' may be its own.
    if created_at and depends_on_order(item.values["created_at"]):
        earlier.append(_post(item, None))  # It may have been read before the order was known.
    formerly = earlier and {(each.id, each.text) for each in earlier} - {(post.id, post.text)}
    return evolve(post, formerly=tuple(sorted(formerly))) if formerly else post, problem


def _time(row: Row, day_first: bool | None) -> datetime | None:
    written = row.text("created_at")
    return read_time(written, day_first) if written else None


def _post(row: Row, created_at: datetime | None) -> Post:
    if "text" not in row.values:
        others = ", ".join(row.values)[:100]
        raise ValueError("text is missing or empty" + (f" (it has {others})" if others else ""))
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
        thread_id=row.identifier("thread_id"),
    )


def _links(value: object) -> tuple[str, ...]:
    links = value.split() if isinstance(value, str) else value
    if not isinstance(links, list) or not all(isinstance(link, str) for link in links):
        raise ValueError(f"links must be a list of addresses, not {describe(value)}")
    return tuple(links)
