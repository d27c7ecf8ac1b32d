"""Finds the rows that an API's reply, or an export, holds inside an object."""

from collections.abc import Mapping
from typing import Any

from ._columns import Columns
from ._names import REPLIES

LISTS = (
    "data", "messages", "items", "posts", "tweets", "statuses", "results", "hits", "children",
    "entries", "records", "rows", "edges", "value", "comments", "replies",
)  # fmt: skip
_WRAPPERS = (
    *LISTS, "tweet", "like", "post", "node", "result", "response", "_source", "object", "snippet",
    "topLevelComment",
)  # fmt: skip


def opened(record: Mapping[str, Any], columns: Columns) -> tuple[bool, list[Any]]:
    """Whether the record is itself a row, and the records inside it."""
    if "text" in record and not columns.given:
        return True, []
    if record.get("kind") == "more":  # Reddit's stand-in for comments that were not fetched.
        return False, []
    has_text = columns.has_text(record)
    if not columns.has_body(record):
        for key in _WRAPPERS:
            if not _holds_rows(inside := record.get(key)):
                continue
            # The record's own title or message may be a post, or may only describe its rows.
            if not has_text or (key not in REPLIES and _may_hold_posts(inside, columns)):
                return False, _with_usernames(_rows(record, key, columns), record.get("includes"))
    if has_text:
        replies = (record[key] for key in REPLIES if _holds_rows(record.get(key)))
        return True, [each for some in replies for each in _listed(some) if _may_be_post(each)]
    lists = [each for each in record.values() if each and isinstance(each, list)]
    if len(lists) > 1:
        lists = [each for each in lists if _has_bodies(each, columns)]
    rows = [row for each in lists if _holds_rows(each) for row in each]
    return not rows, rows


def _rows(record: Mapping[str, Any], chosen: str, columns: Columns) -> list[Any]:
    """The rows under the chosen key, and any posts beside them, as in `{post, comments}`."""
    keys = (k for k in record if k == chosen or (k in _WRAPPERS and _has_posts(record[k], columns)))
    return [row for key in keys for row in _listed(record[key])]


def _has_posts(value: object, columns: Columns) -> bool:
    """A `message` alone does not count, since it may be an API's status."""
    return any(
        (columns.has_body(row) if "message" in row else columns.has_text(row))
        or any(_has_posts(row[key], columns) for key in row.keys() & _WRAPPERS)
        for row in _listed(value)
        if isinstance(row, dict)
    )


def _has_bodies(rows: list[Any], columns: Columns) -> bool:
    """Under an unknown key, a title or a description may be a channel's or an author's."""
    return any(isinstance(row, dict) and columns.has_body(row) for row in rows)


def _holds_rows(value: object) -> bool:
    return isinstance(value, list | dict) and all(
        isinstance(each, dict) for each in _listed(value)[:1]
    )


def _may_hold_posts(value: Any, columns: Columns) -> bool:
    rows = (each for each in _listed(value) if isinstance(each, dict))
    return value == [] or any(columns.has_text(row) or row.keys() & _WRAPPERS for row in rows)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _may_be_post(value: object) -> bool:
    """`comments` may be only a count, such as `{"totalCount": 2}`."""
    return isinstance(value, dict) and any(isinstance(v, str | dict | list) for v in value.values())


def _with_usernames(rows: list[Any], includes: object) -> list[Any]:
    """X's API lists the authors apart from their posts."""
    users = includes.get("users") if isinstance(includes, dict) else None
    if not isinstance(users, list):
        return rows
    names = {str(each.get("id")): each.get("username") for each in users if isinstance(each, dict)}
    return [
        {"username": names.get(str(row.get("author_id"))), **row} if isinstance(row, dict) else row
        for row in rows
    ]
