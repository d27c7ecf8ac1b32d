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
# Slack documents no limit for a whole message, but users report refusals from about 11,000.
_ROOM = 9_900
_NOTE_LIMIT = 500
_escaped = partial(escape, quote=False)


@frozen(kw_only=True)
class SlackSettings(NotifierSettings):
    url_env: str = "SLACK_WEBHOOK_URL"


class Slack:
    def __init__(self, _: Workspace, settings: SlackSettings) -> None:
        self._address = SecretAddress("Slack", settings.url_env, final=(403, 404, 410))

    def send(self, message: Message) -> None:
        blocks = [{"type": "header", "text": _plain(message.subject, _HEADER_LIMIT)}]
        if message.digest.notices:
            blocks.append(_section("\n".join(message.digest.notices), 2 * _NOTE_LIMIT))
        text = clip(message.subject, _HEADER_LIMIT, _escaped)
        body = {"text": text, "blocks": blocks, "unfurl_links": False, "unfurl_media": False}
        room = _ROOM - _size(body) - _size(_closing(message.rest(0)))
        every = (_card(project, entry) for project, entry in message.entries)
        cards = fitting(every, _size, room=room, most=_MOST_POSTS)
        blocks += (block for card in cards for block in card)
        blocks += _closing(message.rest(len(cards)))
        self._address.post(json=body)


def _closing(rest: str) -> list[Block]:
    return [{"type": "divider"}, _context(_plain(rest, _NOTE_LIMIT))] if rest else []


def _card(project: Project, entry: Entry) -> list[Block]:
    blocks = [{"type": "divider"}, _context(_plain(byline(entry), _NOTE_LIMIT), *_link(entry.url))]
    if entry.parent:
        blocks.append(_context(_plain(f"In reply to: {shown(entry.parent)}", _NOTE_LIMIT)))
    blocks.append(_section(shown(entry.post), 3 * _NOTE_LIMIT))
    if entry.draft:
        blocks.append(_section(f"{wording.draft_label(entry)}:\n{entry.draft.text}"))
    else:
        blocks.append(_context(_plain(f"{wording.OUTCOMES[entry.status]}. {entry.why_no_draft}")))
    link = _link(entry.scout_url, "Open in Scout")
    return [*blocks, _context(_plain(footnote(project, entry)), *link)]


def _size(part: object) -> int:
    return len(json.dumps(part, ensure_ascii=False))


def _plain(text: str, limit: int = _TEXT_LIMIT) -> Block:
    return {"type": "plain_text", "text": clip(text, limit, _escaped), "emoji": False}


def _link(url: str, label: str = "Open post") -> list[Block]:
    text = f"<{_escaped(url)}|{label}>"
    fits = url and len(text) <= _TEXT_LIMIT
    return [{"type": "mrkdwn", "text": text, "verbatim": True}] if fits else []


def _section(text: str, limit: int = _TEXT_LIMIT) -> Block:
    return {"type": "section", "text": _plain(text, limit)}


def _context(*elements: Block) -> Block:
    return {"type": "context", "elements": elements}
