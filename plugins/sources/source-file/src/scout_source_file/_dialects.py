"""Undoes what Scout's, Reddit's, X's and Telegram's exports do to their values."""

import re
from collections.abc import Mapping
from typing import Any

DIALECT_KEYS = ("relevant", "subreddit", "entities")
"""The columns that show whose export a row is from."""

_GUARDED_FORMULA = re.compile(r"'(?:[\t\n]|\s*[-+=@－＋＝＠])")


def in_plain_form(values: dict[str, Any], record: Mapping[str, Any]) -> dict[str, Any]:
    text = values.get("text")
    if "post_id" in record and isinstance(record.get("relevant"), str):
        # This is Scout's CSV. In its JSON Lines, where text is exact, `relevant` is a boolean.
        return {key: _unguarded(value) for key, value in values.items()}
    if isinstance(text, list) and any(isinstance(part, dict) for part in text):
        parts = (part.get("text", "") if isinstance(part, dict) else part for part in text)
        joined = "".join(map(str, parts))
        values["text"] = joined if joined.strip() else text
    if "subreddit" in values:
        values |= _from_reddit(values, record)
    if "text" not in record and isinstance(text, str):
        if "subreddit_id" in record or "entities" in record:
            values["text"] = text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
        if "entities" in record:
            values = _from_x(values, record["entities"]) | values
    return values


def _unguarded(value: object) -> object:
    return value[1:] if isinstance(value, str) and _GUARDED_FORMULA.match(value) else value


def _from_reddit(values: Mapping[str, Any], record: Mapping[str, Any]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    if isinstance(url := values.get("url"), str) and url.startswith("/r/"):
        found["url"] = f"https://www.reddit.com{url}"
    if "text" in record:
        return found
    if isinstance(parent := values.get("parent_id"), str):
        found["parent_id"] = re.sub(r"^t[13]_", "", parent)
    if isinstance(target := record.get("url"), str) and "reddit.com/" not in target:
        found["links"] = target
    return found


def _from_x(values: Mapping[str, Any], entities: object) -> dict[str, Any]:
    """The text has only shortened links, and an archive has no post's address."""
    urls = entities.get("urls") if isinstance(entities, dict) else None
    if not isinstance(urls, list):
        return {}
    links = [each.get("expanded_url") for each in urls if isinstance(each, dict)]
    address = {"url": f"https://x.com/i/status/{values['id']}"} if "id" in values else {}
    return {"links": [link for link in links if isinstance(link, str)], **address}
