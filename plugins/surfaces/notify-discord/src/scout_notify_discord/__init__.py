"""Notifications in a Discord channel."""

from scout_core import Component, hookimpl
from scout_notify import NOTIFIER


@hookimpl
def scout_components() -> list[Component]:
    factory, settings = f"{__name__}._notifier:Discord", f"{__name__}._notifier:DiscordSettings"
    summary = "A Discord channel, through a webhook."
    return [Component(NOTIFIER, "discord", "1", factory, summary, settings=settings)]
