"""Searches GitHub, and reads the repositories that you choose."""

from scout_core import Component, hookimpl, kinds


@hookimpl
def scout_components() -> list[Component]:
    settings = f"{__name__}._settings"
    return [
        Component(
            kinds.SOURCE,
            "github",
            "1",
            f"{__name__}._source:GitHub",
            "Issues and pull requests that have a keyword. Only Discussions need a token.",
            settings=f"{settings}:Settings",
        ),
        Component(kinds.PLATFORM, "github", "1", f"{settings}:platform", "GitHub."),
    ]
