"""Scout's own row, and how it becomes a post."""

import unicodedata

from scout_core import Post

from ._dates import read_time
from ._rows import Row, describe, folded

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
