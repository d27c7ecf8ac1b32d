"""The files that `scan --from` can import. Neither format uses the network."""

from collections.abc import Mapping
from typing import Any

from scout_core import Batch, Deletion, Fetch, Post, Workspace

from ._events import Nothing, read_event, team_of
from ._posts import batch_from_views, dig, list_at, text_at, thread_views
from ._settings import SKIPPED_LABELS

_EMPTY = {Nothing.MISS: Batch(passed_over=1), Nothing.OTHER: Batch()}


class Capture:
    """Jetstream's events, one a line."""

    def __init__(self, _: Workspace) -> None:
        pass

    def recognises(self, record: Mapping[str, Any]) -> bool:
        return (
            ("time_us" in record and "kind" in record)
            or text_at(record, "payload", "$type").startswith("network.bsky.jetstream.")
            or (record.get("$type") == "error" and "error" in record)
        )

    def read(self, record: Mapping[str, Any], request: Fetch) -> Batch:
        found = read_event(record, request.may_match, team_of(request.dossiers))
        if isinstance(found, Post):
            return Batch((found,))
        return Batch(deletions=(found,)) if isinstance(found, Deletion) else _EMPTY[found]


class Response:
    """A search, a feed or a thread, or one item of any of them."""

    def __init__(self, _: Workspace) -> None:
        pass

    def recognises(self, record: Mapping[str, Any]) -> bool:
        if record.get("posts") == [] or record.get("feed") == []:
            return True
        nodes = [record, record.get("thread"), *list_at(record, "posts"), *list_at(record, "feed")]
        views = (dig(node, "post") or node for node in nodes)
        return any(text_at(view, "uri").startswith("at://") for view in views)

    def read(self, record: Mapping[str, Any], request: Fetch) -> Batch:
        if "thread" in record:
            return batch_from_views(thread_views(record["thread"]), SKIPPED_LABELS)
        is_page = "posts" in record or "feed" in record
        items = list_at(record, "posts") + list_at(record, "feed") if is_page else [record]
        views = [dig(item, "post") or item for item in items]
        parents = [dig(item, "reply", "parent") for item in items]
        return batch_from_views(views, SKIPPED_LABELS, parents)
