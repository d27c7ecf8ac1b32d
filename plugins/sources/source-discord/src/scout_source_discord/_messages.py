"""Reads Discord's message objects."""

import re
from collections.abc import Mapping
from typing import Any

from scout_core import Post, parse_time

type Message = Mapping[str, Any]

_DEFAULT, _REPLY = 0, 19
_FORWARD = 1
_CONTENTS = ("content", "embeds", "attachments", "sticker_items", "poll", "components")


def is_from_person(message: Message) -> bool:
    automatic = message["author"].get("bot") or message.get("webhook_id")
    return message.get("type", _DEFAULT) in (_DEFAULT, _REPLY) and not automatic


def is_blank(message: Message) -> bool:
    """Nobody can send such a message: Discord has withheld what it held."""
    return not any(part.get(key) for part in _parts(message) for key in _CONTENTS)


def replied_to(message: Message) -> str:
    reference = message.get("message_reference") or {}
    return "" if reference.get("type") == _FORWARD else str(reference.get("message_id") or "")


def text_of(message: Message, thread: Mapping[str, Any] | None = None) -> str:
    """With whatever it forwards, and with its title if it opens a forum's thread."""
    title = thread.get("name") if thread and thread["id"] == message["id"] else None
    return "\n\n".join(filter(None, [title, *map(_words, _parts(message))]))


def parse_message(
    message: Message,
    guild: str,
    channel: str,
    *,
    thread: Mapping[str, Any] | None = None,
    parent: Message | None = None,
) -> Post | None:
    """In a thread, a message that is no reply answers the one that opened the thread."""
    if not is_from_person(message) or not (text := text_of(message, thread)):
        return None
    id, parent_id = str(int(message["id"])), replied_to(message)
    parent = parent or message.get("referenced_message") if parent_id or thread else None
    parent_text = text_of(parent, thread) if parent else ""
    parent_author = parent["author"]["id"] if parent else ""
    if thread and not parent_id and id != thread["id"]:
        parent_id = thread["id"]
        parent_text = parent_text or thread.get("name") or ""
        parent_author = parent_author or thread.get("owner_id") or ""
    embeds = [embed for part in _parts(message) for embed in part.get("embeds") or ()]
    return Post(
        platform="discord",
        id=id,
        author=message["author"].get("username") or "",
        author_id=str(message["author"]["id"]),
        text=text,
        created_at=parse_time(message["timestamp"]),
        url=f"https://discord.com/channels/{guild}/{channel}/{id}" if guild else "",
        links=tuple(embed["url"] for embed in embeds if embed.get("url")),
        parent_id=parent_id,
        parent_text=parent_text,
        parent_author_id=str(parent_author),
    )


def _parts(message: Message) -> list[Message]:
    return [message, *(each["message"] for each in message.get("message_snapshots") or ())]


def _words(part: Message) -> str:
    if content := part.get("content"):
        names = {user["id"]: user.get("username") for user in part.get("mentions") or ()}
        return re.sub(
            r"<@!?(\d+)>", lambda m: f"@{names[m[1]]}" if names.get(m[1]) else m[0], content
        )
    embeds = part.get("embeds") or ()
    lines = [embed.get(key) for embed in embeds for key in ("title", "description")]
    lines.append((part.get("poll") or {}).get("question", {}).get("text"))
    return "\n".join(filter(None, lines))
