"""Parses a feed's XML so that a flaw spoils only the entry that has it."""

import re
from contextlib import suppress
from io import BytesIO
from itertools import pairwise
from typing import Any

import feedparser  # type: ignore[import-untyped]
from feedparser.encodings import convert_to_utf8  # type: ignore[import-untyped]

from scout_core import SourceError

CAPTION = "scout:caption"
"""The scheme of the categories that stand for the captions of pictures."""

_SCHEME = CAPTION.encode()
_MAX_EXPANDED_BYTES = 50_000_000
_CDATA = rb"<!\[CDATA\[(?:(?!<!\[CDATA\[|\]\]>).)*+\]\]>"
_ENTRY_START = re.compile(_CDATA + rb"|<(item|entry)[\s>]", re.DOTALL)
_BARE_AMPERSAND = re.compile(rb"(%b)|&(?!#?\w+;|#\d)" % _CDATA, re.DOTALL)
_ROOT_START = re.compile(rb"<(rss|feed|(?:\w+:)?RDF)(?:\s[^<>]*)?>")
_DOCTYPE = re.compile(rb"<!DOCTYPE.*", re.DOTALL)
_MEDIA_PREFIX = re.compile(rb"""xmlns:(\w+)=["']http://search\.yahoo\.com/mrss""")
_CHARSET = re.compile(r"""(?:charset|encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)


def parse_xml(content: bytes, content_type: str) -> tuple[Any, bool]:
    """feedparser's result, and whether the feed is cut off. An unfinished entry is left out."""
    _refuse_entity_bomb(content)
    content = _as_utf8(content, content_type)
    content = re.sub(rb"&#([0-9]+|[xX][0-9a-fA-F]+);?", _legal_reference, content)
    # feedparser would turn a bare `Q&A` into `Q&A;`.
    content = _BARE_AMPERSAND.sub(lambda found: found[1] or b"&amp;", content)
    content = _captions_as_categories(content)
    feed = _parse(content)
    if not feed.get("bozo") or not (root := _ROOT_START.search(content)):
        return feed, False

    # After any flaw, feedparser reads the whole document again by other rules.
    starts = [found.start() for found in _ENTRY_START.finditer(content, root.end()) if found[1]]
    pieces = [content[start:end] for start, end in pairwise([*starts, len(content)])]
    is_cut_off = b"</" + root[1] not in content[max(starts, default=0) :]
    if is_cut_off and pieces and not re.search(rb"</(item|entry)\s*>", pieces[-1]):
        pieces.pop()
    doctype = _DOCTYPE.search(content, 0, root.start())
    opening = (doctype[0] if doctype else b"") + root[0]
    if len(opening) * len(pieces) > _MAX_EXPANDED_BYTES:
        raise SourceError("the feed is not well-formed XML, and is too large to repair")
    closing = b"</%b>" % root[1]
    alone = (_parse(opening + _up_to_its_end(piece) + closing) for piece in pieces)
    if starts:
        feed["entries"] = [entry for each in alone for entry in each.entries]
    return feed, is_cut_off


def _parse(content: bytes) -> Any:
    return feedparser.parse(
        BytesIO(content),  # Given a string, it would open the file or URL of that name.
        response_headers={"content-type": "application/xml; charset=utf-8"},
        sanitize_html=False,
        resolve_relative_uris=False,
    )


def _up_to_its_end(piece: bytes) -> bytes:
    end = b"</item>" if piece.startswith(b"<item") else b"</entry>"
    return (piece.rpartition(end)[0] or piece) + end


def _as_utf8(content: bytes, content_type: str) -> bytes:
    """For one bad byte, feedparser would guess another encoding for the whole feed."""
    declared = _CHARSET.findall(f"{content_type} {content[:100].decode('latin-1')}".lower())
    outcome: dict[str, Any] = {}
    converted: bytes = convert_to_utf8({"content-type": content_type}, content, outcome)
    if (used := outcome["encoding"].lower()) in declared or used.startswith("utf"):
        return converted
    with suppress(LookupError):
        text = content.decode(declared[0] if declared else "utf-8", "replace")
        bad = text.count("\N{REPLACEMENT CHARACTER}")
        good = len(text) - len(text.encode("ascii", "ignore")) - bad
        if good >= (1 if declared else bad):
            return text.removeprefix("\ufeff").encode()
    return converted


def _captions_as_categories(content: bytes) -> bytes:
    """feedparser lets a caption replace the post. Categories are what it keeps a list of."""
    prefixes = b"|".join({b"media", *_MEDIA_PREFIX.findall(content[:10_000])})
    caption = rb"<(%b):description\b[^<>]*(?<!/)>((?:%b|[^<]++)++)</\1:description>"

    def category(found: re.Match[bytes]) -> bytes:
        is_blank = not found[2].replace(b"<![CDATA[]]>", b"").strip()
        return b"" if is_blank else b'<category scheme="%b">%b</category>' % (_SCHEME, found[2])

    return re.sub(caption % (prefixes, _CDATA), category, content, flags=re.DOTALL)


def _refuse_entity_bomb(content: bytes) -> None:
    # Without its NULs, the markup of UTF-16 is ASCII too.
    declared = re.findall(rb'<!ENTITY\s+\w+\s+"([^"]*)', content.replace(b"\0", b""))
    if max(map(len, declared), default=0) * content.count(b"&") > _MAX_EXPANDED_BYTES:
        raise SourceError("the feed's XML entities could expand to more than 50 MB")


def _legal_reference(found: re.Match[bytes]) -> bytes:
    """feedparser gives up a whole feed for one reference to a number that is no character."""
    digits = found[1][:20].lower()
    code = int(digits[1:], 16) if digits.startswith(b"x") else int(digits)
    is_legal = digits == found[1].lower() and (code < 0xD800 or 0xE000 <= code <= 0x10FFFF)
    return found[0] if is_legal else b"&#xFFFD;"
