"""The keys of the two sources."""

from typing import Any, ClassVar
from urllib.parse import urlsplit

from attrs import field, frozen, validators

from scout_core import SourceSettings

SKIPPED_LABELS = ("bot", "!hide")

_JETSTREAM = "wss://jetstream.us-east.bsky.network/xrpc/network.bsky.jetstream.subscribeEvents"
_APPVIEW = "https://public.api.bsky.app"


def _address(scheme: str, advice: str = "") -> Any:
    def check(_: object, attribute: Any, url: str) -> None:
        parts = urlsplit(url)
        if url and not (parts.scheme in (scheme, f"{scheme}s") and parts.hostname):
            raise ValueError(
                f"{attribute.name} must start with {scheme}s:// or {scheme}://{advice}"
            )

    return check


def _bare(handle: str) -> str:
    return handle.strip().removeprefix("@")


@frozen(kw_only=True)
class _Shared(SourceSettings):
    skip_labels: tuple[str, ...] = field(
        default=SKIPPED_LABELS, metadata={"help": "Skip a post or an author with this label."}
    )


@frozen(kw_only=True)
class StreamSettings(_Shared):
    streams: ClassVar[bool] = True

    url: str = field(
        default="",
        validator=_address("ws", " (to search, use the plugin bluesky-search)"),
        metadata={"help": "A Jetstream server, if not Bluesky's."},
    )
    prefilter: bool = True
    interval_seconds: float = field(
        default=2, validator=validators.gt(0), metadata={"help": "The pause before reconnecting."}
    )
    look_back_days: float = field(default=0.05, validator=[validators.ge(0), validators.le(18_000)])
    appview_url: str = field(
        default="",
        validator=_address("http"),
        metadata={"help": "Where handles and parents are looked up, if not at Bluesky."},
    )
    silence_seconds: float = field(
        default=30,
        validator=validators.gt(0),
        metadata={"help": "Reconnect after this long without an event."},
    )

    @property
    def jetstream(self) -> str:
        return self.url or _JETSTREAM

    @property
    def appview(self) -> str:
        """Empty for another's server, whose posts Bluesky's AppView need not know or hear of."""
        is_blueskys = (urlsplit(self.jetstream).hostname or "").endswith(".bsky.network")
        return self.appview_url or (_APPVIEW if is_blueskys else "")


@frozen(kw_only=True)
class SearchSettings(_Shared):
    url: str = field(
        default="",
        validator=_address("http"),
        metadata={"help": "The account's server, if not https://bsky.social."},
    )
    handle: str = field(
        converter=_bare,
        validator=validators.min_len(1),
        metadata={"help": "The account to log in as."},
    )
    password_env: str = field(
        default="BLUESKY_APP_PASSWORD",
        metadata={"help": "The environment variable that holds its app password."},
    )
    overlap_minutes: float = field(
        default=60,
        validator=validators.ge(0),
        metadata={"help": "How far behind the newest hit to look for posts that are indexed late."},
    )
