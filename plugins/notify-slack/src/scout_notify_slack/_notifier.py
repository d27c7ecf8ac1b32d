"""Posts a message as Block Kit. What a stranger wrote goes only into `plain_text`."""

import json
from functools import partial
from html import escape
from typing import Any

from attrs import frozen

from scout_core import Workspace
from scout_digest.api import Entry, Project, wording
from scout_notify.api import (
    Message,
    NotifierSettings,
    SecretAddress,
    byline,
    clip,
    fitting,
    footnote,
    shown,
)

type Block = dict[str, Any]

_TEXT_LIMIT = 3000
_HEADER_LIMIT = 150
_MOST_POSTS = 7  # At six blocks each, these leave room among a message's fifty.
_ROOM_FOR_POSTS = 30_000
_escaped = partial(escape, quote=False)


@frozen(kw_only=True)
class SlackSettings(NotifierSettings):
    url_env: str = "SLACK_WEBHOOK_URL"


class Slack:
    def __init__(self, _: Workspace, settings: SlackSettings) -> None:
        self._address = SecretAddress("Slack", settings.url_env, final=(403, 404, 410))

    def send(self, message: Message) -> None:
        every = (_card(project, entry) for project, entry in message.entries)
        cards = fitting(every, _size, room=_ROOM_FOR_POSTS, most=_MOST_POSTS)
        blocks = [{"type": "header", "text": _plain(message.subject, _HEADER_LIMIT)}]
        if message.digest.notices:
            blocks.append(_section("\n".join(message.digest.notices)))
        blocks += (block for card in cards for block in card)
        if rest := message.rest(len(cards)):
            blocks += [{"type": "divider"}, _context(_plain(rest))]
        text = clip(message.subject, _TEXT_LIMIT, _escaped)
        quiet = {"unfurl_links": False, "unfurl_media": False}
        self._address.post(json={"text": text, "blocks": blocks, **quiet})


def _card(project: Project, entry: Entry) -> list[Block]:
    blocks = [{"type": "divider"}, _context(_plain(byline(entry)), *_link(entry.url))]
    if entry.parent:
        blocks.append(_context(_plain(f"In reply to: {shown(entry.parent)}")))
    blocks.append(_section(shown(entry.post)))
    if entry.draft:
        blocks.append(_section(f"{wording.draft_label(entry)}:\n{entry.draft.text}"))
    else:
        blocks.append(_context(_plain(f"{wording.OUTCOMES[entry.status]}. {entry.why_no_draft}")))
    return [*blocks, _context(_plain(footnote(project, entry)))]


def _size(card: list[Block]) -> int:
    return len(json.dumps(card, ensure_ascii=False))


def _plain(text: str, limit: int = _TEXT_LIMIT) -> Block:
    return {"type": "plain_text", "text": clip(text, limit, _escaped), "emoji": False}


def _link(url: str) -> list[Block]:
    text = f"<{_escaped(url)}|Open post>"
    fits = url and len(text) <= _TEXT_LIMIT
    return [{"type": "mrkdwn", "text": text, "verbatim": True}] if fits else []


def _section(text: str) -> Block:
    return {"type": "section", "text": _plain(text)}


def _context(*elements: Block) -> Block:
    return {"type": "context", "elements": elements}
