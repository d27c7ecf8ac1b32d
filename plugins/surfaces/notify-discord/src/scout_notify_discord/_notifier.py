"""Posts a message with an embed for each post, and with every mention switched off."""

from typing import Any

from attrs import field, frozen

from scout_core import Status, Workspace
from scout_digest.api import Entry, Project, wording
from scout_notify.api import (
    Message,
    NotifierSettings,
    SecretAddress,
    byline,
    clip,
    fitting,
    footnote,
    length,
    shown,
)

type Embed = dict[str, Any]

_MOST_EMBEDS = 10
_ROOM_FOR_EMBEDS = 6000
_NAME_LIMIT = 256
_URL_LIMIT = 2048
_FOOTER_ROOM = 1000
# Together these stay within the 4,096 of a description, and the next two the 2,000 of a message.
_PARENT_ROOM, _POST_ROOM, _DRAFT_ROOM = 400, 1400, 2100
_SUBJECT_ROOM, _NOTICES_ROOM = 300, 1500
_GREEN, _GREY = 0x0C6B58, 0x9CA8A3
_MARKUP = frozenset("\\*_~`|<>#-[]@:")


def _digits(_: object, __: object, value: str) -> None:
    if value and not value.isdecimal():
        raise ValueError(".thread_id: expected the thread's id, which is all digits")


@frozen(kw_only=True)
class DiscordSettings(NotifierSettings):
    url_env: str = "DISCORD_WEBHOOK_URL"
    thread_id: str = field(default="", validator=_digits)


class Discord:
    def __init__(self, _: Workspace, settings: DiscordSettings) -> None:
        self._address = SecretAddress("Discord", settings.url_env, final=(401, 404))
        # Without `wait`, Discord answers 204 even if it saved nothing.
        self._params = {"wait": "true", "thread_id": settings.thread_id or None}

    def send(self, message: Message) -> None:
        every = (_embed(project, entry) for project, entry in message.entries)
        embeds = fitting(every, _size, room=_ROOM_FOR_EMBEDS, most=_MOST_EMBEDS)
        lines = [
            f"**{clip(message.subject, _SUBJECT_ROOM, _escaped)}**",
            clip("\n".join(message.digest.notices), _NOTICES_ROOM, _escaped),
            message.rest(len(embeds)),
        ]
        content = "\n".join(filter(None, lines))
        body = {"content": content, "embeds": embeds, "allowed_mentions": {"parse": []}}
        self._address.post(json=body, params=self._params)


def _embed(project: Project, entry: Entry) -> Embed:
    parts = []
    if entry.parent:
        parent = " ".join(shown(entry.parent).split())
        parts.append(f"> In reply to: {clip(parent, _PARENT_ROOM, _escaped)}")
    parts.append(clip(shown(entry.post), _POST_ROOM, _escaped))
    if entry.draft:
        # A code block copies as it reads. Only three backticks in a row could end it.
        draft = clip(entry.draft.text.replace("``", "`\u200b`\u200b"), _DRAFT_ROOM)
        parts.append(f"**{wording.draft_label(entry)}**\n```\n{draft}\n```")
    else:
        why = clip(entry.why_no_draft, _DRAFT_ROOM, _escaped)
        parts.append(f"**{wording.OUTCOMES[entry.status]}.** {why}")
    if entry.scout_url:
        parts.append(f"[Open in Scout]({entry.scout_url})")
    link = {"url": entry.url} if 0 < len(entry.url) <= _URL_LIMIT else {}
    return {
        "author": {"name": clip(byline(entry), _NAME_LIMIT), **link},
        "description": "\n\n".join(parts),
        "footer": {"text": clip(footnote(project, entry), _FOOTER_ROOM)},
        "color": _GREEN if entry.status is Status.SURFACED else _GREY,
    }


def _size(embed: Embed) -> int:
    return length(embed["author"]["name"] + embed["description"] + embed["footer"]["text"])


def _escaped(character: str) -> str:
    return f"\\{character}" if character in _MARKUP else character
