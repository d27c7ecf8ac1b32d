"""The sources' keys in `scout.yaml`, and the platform's limits."""

from attrs import field, frozen, validators

from scout_core import Platform, SourceSettings, Workspace


@frozen(kw_only=True)
class _Settings(SourceSettings):
    overlap_minutes: float = field(
        default=60,
        validator=validators.ge(0),
        metadata={"help": "How far each poll reads back, for casts that arrive late."},
    )


@frozen(kw_only=True)
class NeynarSettings(_Settings):
    key_env: str = field(
        default="NEYNAR_API_KEY",
        metadata={"help": "The environment variable that holds the Neynar API key."},
    )
    search: bool = field(default=True, metadata={"help": "Search all casts for each keyword."})
    channels: tuple[str, ...] = field(
        default=(), metadata={"help": "The id of a channel to read whole, such as dev."}
    )
    min_user_score: float = field(
        default=0.1,
        validator=[validators.ge(0), validators.le(1)],
        metadata={"help": "Skip, as bots, the authors whom Neynar scores below this (0 to 1)."},
    )

    def __attrs_post_init__(self) -> None:
        if not (self.search or self.channels):
            raise ValueError("with search off, there is nothing to read; list some channels")


@frozen(kw_only=True)
class HubSettings(_Settings):
    url: str = field(metadata={"help": "The hub's HTTP API, such as http://127.0.0.1:3381."})
    channels: tuple[str, ...] = field(
        validator=validators.min_len(1),
        metadata={"help": "A channel's parent URL, or its id, such as dev."},
    )
    follow_requests: int = field(
        default=200,
        validator=validators.ge(0),
        metadata={"help": "Requests a poll for following threads, which take one for each cast."},
    )


def platform(_: Workspace) -> Platform:
    return Platform("farcaster", 320, lambda text: len(text.encode()), "bytes")
