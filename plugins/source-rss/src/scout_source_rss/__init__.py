"""Reads RSS and Atom feeds."""

from scout_core import Component, hookimpl, kinds


@hookimpl
def scout_components() -> list[Component]:
    return [
        Component(
            kinds.SOURCE,
            "rss",
            "1",
            f"{__name__}._source:Feed",
            "An RSS or Atom feed, such as Discourse's, Mastodon's or Stack Overflow's.",
            settings=f"{__name__}._settings:Settings",
        ),
        Component(kinds.PLATFORM, "rss", "1", f"{__name__}._settings:platform", "Any feed."),
    ]
