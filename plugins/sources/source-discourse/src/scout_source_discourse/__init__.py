"""Reads the public posts of a Discourse forum."""

from scout_core import Component, hookimpl, kinds


@hookimpl
def scout_components() -> list[Component]:
    settings = f"{__name__}._settings"
    return [
        Component(
            kinds.SOURCE,
            "discourse",
            "1",
            f"{__name__}._source:Discourse",
            "The public posts of a Discourse forum. Needs no key.",
            settings=f"{settings}:Settings",
        ),
        Component(kinds.PLATFORM, "discourse", "1", f"{settings}:platform", "Discourse forums."),
    ]
