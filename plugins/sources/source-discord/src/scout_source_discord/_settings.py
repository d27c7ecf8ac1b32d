"""The source's keys in `scout.yaml`, and the platform's limits."""

import re

from attrs import field, frozen

from scout_core import Platform, SourceSettings, Workspace

_CHANNEL = re.compile(r"(?:https://[\w.]+/channels/\d+/)?([0-9]{1,20})(?:/\d*)?")


def _channel_ids(channels: tuple[str, ...]) -> tuple[str, ...]:
    """Takes a channel's link as well as its id."""
    if not channels:
        raise ValueError("channels is empty; list the ids of the channels to read")
    ids = []
    for channel in channels:
        if not (found := _CHANNEL.fullmatch(channel.strip())):
            raise ValueError(
                f"channels: {channel!r} is not a channel's id or link; "
                "in Discord, right-click the channel and choose Copy Link"
            )
        ids.append(found[1])
    return tuple(ids)


@frozen(kw_only=True)
class Settings(SourceSettings):
    channels: tuple[str, ...] = field(
        converter=_channel_ids, metadata={"help": "The id or link of a channel, forum or thread."}
    )
    token_env: str = field(
        default="DISCORD_BOT_TOKEN",
        metadata={"help": "The environment variable that holds the bot's token."},
    )
    threads: bool = field(default=True, metadata={"help": "Read the threads of text channels too."})


def platform(_: Workspace) -> Platform:
    restriction = "Discord's Developer Policy forbids training models on messages"
    return Platform("discord", 2000, learning_restriction=restriction)
