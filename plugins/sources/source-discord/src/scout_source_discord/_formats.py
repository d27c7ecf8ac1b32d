"""Discord's JSON in a file, for `scan --from`. Every format is loaded, so imports come late."""

from collections.abc import Mapping
from typing import Any

from scout_core import Batch, Fetch, Post, Workspace

from ._messages import Message, parse_message, replied_to

_TYPES = {"Default": 0, "Reply": 19, "0": 0, "19": 19}


class Api:
    """A message as the REST API sends it. It has a link only if it names its server."""

    def __init__(self, _: Workspace) -> None: ...

    def recognises(self, record: Mapping[str, Any]) -> bool:
        return {"id", "channel_id", "author", "content"} <= record.keys()

    def read(self, record: Mapping[str, Any], request: Fetch) -> Batch:
        from scout_http.api import read_items

        def parse(message: Message) -> Post | None:
            return parse_message(message, message.get("guild_id") or "", message["channel_id"])

        return read_items([record], parse, noun="Discord message")


class Export:
    """One channel or thread, as DiscordChatExporter writes it."""

    def __init__(self, _: Workspace) -> None: ...

    def recognises(self, record: Mapping[str, Any]) -> bool:
        named = all(isinstance(record.get(key), dict) for key in ("guild", "channel"))
        return named and isinstance(record.get("messages"), list)

    def read(self, record: Mapping[str, Any], request: Fetch) -> Batch:
        from scout_http.api import read_items

        guild, channel = str(record["guild"].get("id", "")), record["channel"]
        channel_id = str(channel.get("id", ""))
        is_thread = "Thread" in str(channel.get("type"))
        thread = {"id": channel_id, "name": channel.get("name")} if is_thread else None
        by_id = {str(each.get("id")): each for each in record["messages"] if isinstance(each, dict)}

        def parse(exported: Message) -> Post | None:
            message = _as_sent(exported)
            parent = by_id.get(replied_to(message) or channel_id)
            return parse_message(
                message,
                "@me" if guild == "0" else guild,
                channel_id,
                thread=thread,
                parent=_as_sent(parent) if parent and parent is not exported else None,
            )

        return read_items(record["messages"], parse, noun="Discord message")


def _as_sent(exported: Message) -> Message:
    """An exported message, in the shape that the API gave it."""
    reference, forwarded = exported.get("reference") or {}, exported.get("forwardedMessage")
    is_forward = forwarded or reference.get("type") == "Forward"
    return {
        **exported,
        "type": _TYPES.get(str(exported["type"])),
        "author": _user(exported["author"]),
        "mentions": [_user(user) for user in exported.get("mentions") or ()],
        "message_reference": None if is_forward else {"message_id": reference.get("messageId")},
        "message_snapshots": [{"message": forwarded}] if forwarded else [],
    }


def _user(user: Mapping[str, Any]) -> dict[str, Any]:
    return {"id": user["id"], "username": user.get("name"), "bot": user.get("isBot")}
