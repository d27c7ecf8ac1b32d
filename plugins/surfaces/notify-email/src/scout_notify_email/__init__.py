"""Notifications by email."""

from scout_core import Component, hookimpl
from scout_notify import NOTIFIER


@hookimpl
def scout_components() -> list[Component]:
    factory, settings = f"{__name__}._notifier:Email", f"{__name__}._settings:EmailSettings"
    summary = "Email, through an SMTP server."
    return [Component(NOTIFIER, "email", "1", factory, summary, settings=settings)]
