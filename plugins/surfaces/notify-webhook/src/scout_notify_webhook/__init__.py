"""Notifications as signed JSON, for a program to read."""

from scout_core import Component, hookimpl
from scout_notify import NOTIFIER


@hookimpl
def scout_components() -> list[Component]:
    factory, settings = f"{__name__}._notifier:Webhook", f"{__name__}._notifier:WebhookSettings"
    summary = "Signed JSON, by the Standard Webhooks specification."
    return [Component(NOTIFIER, "webhook", "1", factory, summary, settings=settings)]
