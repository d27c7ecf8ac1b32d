"""Reads hashtags on a Mastodon server, and searches it."""

from scout_core import Component, hookimpl, kinds


@hookimpl
def scout_components() -> list[Component]:
    settings = f"{__name__}._settings"
    return [
        Component(
            kinds.SOURCE,
            "mastodon",
            "1",
            f"{__name__}._source:Mastodon",
            "Hashtags on a Mastodon server. Only search needs a token.",
            settings=f"{settings}:Settings",
        ),
        Component(kinds.PLATFORM, "mastodon", "1", f"{settings}:platform", "Mastodon."),
    ]
