"""JSON Feed, versions 1 and 1.1, from a site or in a file."""

from collections.abc import Mapping
from typing import Any

from scout_core import Batch, Fetch, Workspace


def is_json_feed(data: object) -> bool:
    return isinstance(data, dict) and "jsonfeed.org/version/" in str(data.get("version"))


class JsonFeedFormat:
    """A saved feed. Its `feed_url` gives each post the id that polling that address would."""

    def __init__(self, workspace: Workspace) -> None: ...

    def recognises(self, record: Mapping[str, Any]) -> bool:
        return is_json_feed(record)

    def read(self, record: Mapping[str, Any], request: Fetch) -> Batch:
        from ._entries import batch_of, name_of, repeated_names, short_hash
        from ._json_items import json_entries

        address = str(record.get("feed_url") or record.get("home_page_url") or record.get("title"))
        entries = json_entries(record, address)
        repeated = repeated_names(entries)
        named = {name_of(entry, repeated): entry for entry in entries}
        return batch_of(short_hash(address), named, named)
