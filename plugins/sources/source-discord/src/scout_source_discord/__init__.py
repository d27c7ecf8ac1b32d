"""Reads Discord through a bot, and imports what DiscordChatExporter has saved."""

from scout_core import Component, Kind, hookimpl, kinds

_FORMAT: Kind[object] = Kind("format")


@hookimpl
def scout_components() -> list[Component]:
    formats = f"{__name__}._formats"
    return [
        Component(
            kinds.SOURCE,
            "discord",
            "1",
            f"{__name__}._source:Discord",
            "Channels, with their threads, and forums. Needs a bot's token.",
            settings=f"{__name__}._settings:Settings",
        ),
        Component(kinds.PLATFORM, "discord", "1", f"{__name__}._settings:platform", "Discord."),
        Component(
            _FORMAT, "discord-export", "1", f"{formats}:Export", "DiscordChatExporter's JSON."
        ),
        Component(_FORMAT, "discord-api", "1", f"{formats}:Api", "Messages from Discord's API."),
    ]
