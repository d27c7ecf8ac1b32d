"""Searches Hacker News, through the API that Algolia runs for it."""

from scout_core import Component, hookimpl, kinds


@hookimpl
def scout_components() -> list[Component]:
    return [
        Component(
            kinds.SOURCE,
            "hackernews",
            "1",
            f"{__name__}._source:HackerNews",
            "Stories and comments that have a keyword. Needs no key.",
            settings=f"{__name__}._settings:Settings",
        ),
        Component(
            kinds.PLATFORM, "hackernews", "1", f"{__name__}._settings:platform", "Hacker News."
        ),
    ]
