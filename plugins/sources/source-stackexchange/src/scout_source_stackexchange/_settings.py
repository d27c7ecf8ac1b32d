"""The source's keys in `scout.yaml`, and what the platform asks of those who use its posts."""

import re
from urllib.parse import urlsplit

from attrs import Factory, field, frozen, validators

from scout_core import Platform, Post, SourceSettings, Workspace

_SITE = re.compile(r"(?:https?://)?(?:www\.)?([a-z0-9.-]+?)(?:\.stackexchange)?(?:\.com)?(?:/.*)?")
_NAMES = {
    "askubuntu.com": "Ask Ubuntu",
    "mathoverflow.net": "MathOverflow",
    "serverfault.com": "Server Fault",
    "stackoverflow.com": "Stack Overflow",
    "superuser.com": "Super User",
}
_WARNING = (
    "Many Stack Exchange sites, Stack Overflow among them, ban generated answers. "
    "Write your own, and say how you are connected to the project."
)


def _short_name(site: str) -> str:
    """The API's name for a site, given that, its address, or its name in words."""
    if not (found := _SITE.fullmatch("".join(site.lower().split()))):
        raise ValueError(f"site {site!r} is no site's name; try stackoverflow, or paste its link")
    return found[1]


@frozen(kw_only=True)
class Settings(SourceSettings):
    url: str = field(default="", metadata={"help": "The API, if not Stack Exchange's."})
    site: str = field(
        default="stackoverflow",
        converter=_short_name,
        metadata={"help": "The site to search, such as serverfault or unix."},
    )
    key_env: str = field(
        default="",
        metadata={"help": "The environment variable that holds an API key, if you use one."},
    )
    prefilter: bool = True
    look_back_days: float = field(default=30, validator=[validators.ge(0), validators.le(18_000)])
    interval_seconds: float = field(
        default=Factory(lambda self: 600 if self.key_env else 3600, takes_self=True),
        validator=validators.gt(0),
        metadata={"help": "The pause between polls: 3600, or 600 with a key."},
    )
    follow_requests: int = field(
        default=Factory(lambda self: 20 if self.key_env else 6, takes_self=True),
        validator=validators.ge(0),
        metadata={"help": "Requests a poll for following threads: 6, or 20 with a key."},
    )
    overlap_minutes: float = field(
        default=1440,
        validator=validators.ge(0),
        metadata={"help": "How far each poll reads back, for edits and late-indexed questions."},
    )

    def __attrs_post_init__(self) -> None:
        host = (urlsplit(self.url).hostname or "").removeprefix("www.")
        if host in _NAMES or (host.endswith(".stackexchange.com") and not host.startswith("api.")):
            raise ValueError(f"url is for the API; to search this site, give site={host}")


def platform(_: Workspace) -> Platform:
    return Platform("stackexchange", 30_000, attribution=_attribution, reply_warning=_WARNING)


def _attribution(post: Post) -> str:
    """The licence asks for the site's name, a link, and the author's name and profile."""
    host = found[1] if (found := re.match(r"https?://([\w.-]+)", post.url)) else ""
    site = _NAMES.get(host) or (f"Stack Exchange ({host})" if host else "Stack Exchange")
    profile = f" (https://{post.author_id})" if "/users/" in post.author_id else ""
    return f"By {post.author}{profile} on {site}, under CC BY-SA. {post.url}".rstrip()
