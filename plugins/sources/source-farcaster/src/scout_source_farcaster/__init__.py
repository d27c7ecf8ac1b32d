"""Reads Farcaster, through Neynar or from a hub."""

from scout_core import Component, Kind, hookimpl, kinds

_FORMAT: Kind[object] = Kind("format")


@hookimpl
def scout_components() -> list[Component]:
    settings = f"{__name__}._settings"
    return [
        Component(
            kinds.SOURCE,
            "farcaster",
            "1",
            f"{__name__}._neynar:Neynar",
            "Keyword searches and channels, through Neynar. Needs its API key.",
            settings=f"{settings}:NeynarSettings",
        ),
        Component(
            kinds.SOURCE,
            "farcaster-hub",
            "1",
            f"{__name__}._hub:Hub",
            "Channels, from a hub's HTTP API. Needs no key.",
            settings=f"{settings}:HubSettings",
        ),
        Component(kinds.PLATFORM, "farcaster", "1", f"{settings}:platform", "Farcaster."),
        Component(_FORMAT, "neynar", "1", f"{__name__}._format:Response", "Casts from Neynar."),
    ]
