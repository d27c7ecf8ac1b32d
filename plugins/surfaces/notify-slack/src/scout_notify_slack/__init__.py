"""Notifications in a Slack channel."""

from scout_core import Component, hookimpl
from scout_notify import NOTIFIER


@hookimpl
def scout_components() -> list[Component]:
    factory, settings = f"{__name__}._notifier:Slack", f"{__name__}._notifier:SlackSettings"
    summary = "A Slack channel, through an incoming webhook."
    return [Component(NOTIFIER, "slack", "1", factory, summary, settings=settings)]
