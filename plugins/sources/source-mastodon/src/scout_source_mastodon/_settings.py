"""The source's keys in `scout.yaml`, and the platform's limits."""

import re
from urllib.parse import unquote

from attrs import field, frozen, validators

from scout_core import Platform, SourceSettings, Workspace

_LINK_LENGTH = 23


def _hashtags(given: tuple[str, ...]) -> tuple[str, ...]:
    """Takes `#tag` and a tag's link as well as its name."""
    tags = [unquote(each.strip().rstrip("/").rpartition("/")[2]).lstrip("#") for each in given]
    if bad := [tag for tag in tags if not re.fullmatch(r"[^\s#?&.,+\\-]+", tag)]:
        raise ValueError(f"hashtags: {bad[0]!r} is no hashtag; write one word, such as python")
    return tuple(dict.fromkeys(tag.lower() for tag in tags))


@frozen(kw_only=True)
class Settings(SourceSettings):
    url: str = field(default="", metadata={"help": "The server, if not https://mastodon.social."})
    hashtags: tuple[str, ...] = field(
        default=(),
        converter=_hashtags,
        metadata={"help": "A hashtag to read. Left out, each keyword is read as one."},
    )
    token_env: str = field(
        default="",
        metadata={"help": "The environment variable that holds an access token, for search."},
    )
    overlap_minutes: float = field(
        default=360,
        validator=validators.ge(0),
        metadata={"help": "How far each poll reads back, for posts that federate late."},
    )


def platform(_: Workspace) -> Platform:
    return Platform("mastodon", 500, _length)


def _length(text: str) -> int:
    """Every link counts the same, and a mention counts without its server."""
    text = re.sub(r"https?://\S+", "x" * _LINK_LENGTH, text)
    return len(re.sub(r"(?<!\w)(@\w+)@[\w.-]*\w", r"\1", text))
