"""Searches Stack Overflow, or any other Stack Exchange site."""

from scout_core import Component, hookimpl, kinds


@hookimpl
def scout_components() -> list[Component]:
    settings = f"{__name__}._settings"
    return [
        Component(
            kinds.SOURCE,
            "stackexchange",
            "1",
            f"{__name__}._source:StackExchange",
            "Questions on Stack Overflow, or another Stack Exchange site. Needs no key.",
            settings=f"{settings}:Settings",
        ),
        Component(kinds.PLATFORM, "stackexchange", "1", f"{settings}:platform", "Stack Exchange."),
    ]
