"""Reads RSS, Atom and JSON feeds."""

from scout_core import Component, Kind, hookimpl, kinds


@hookimpl
def scout_components() -> list[Component]:
    return [
        Component(
            kinds.SOURCE,
            "rss",
            "1",
            f"{__name__}._source:Feed",
            "An RSS, Atom or JSON feed, such as Discourse's, Mastodon's or Stack Overflow's.",
            settings=f"{__name__}._settings:Settings",
        ),
        Component(kinds.PLATFORM, "rss", "1", f"{__name__}._settings:platform", "Any feed."),
        Component(
            Kind("format"),
            "json-feed",
            "1",
            f"{__name__}._json_feed:JsonFeedFormat",
            "A JSON Feed, saved as a file.",
        ),
    ]
