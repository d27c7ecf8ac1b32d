"""Reads Bluesky: the Jetstream firehose, search, and saved captures of either."""

from collections.abc import Iterator

from scout_core import Component, Kind, hookimpl, kinds

_FORMAT: Kind[object] = Kind("format")  # source-file's, which need not be installed.


@hookimpl
def scout_components() -> Iterator[Component]:
    yield Component(
        kinds.SOURCE,
        "bluesky",
        "1",
        f"{__name__}._stream:StreamSource",
        "Every new Bluesky post, from Jetstream. Needs no account.",
        settings=f"{__name__}._settings:StreamSettings",
    )
    yield Component(
        kinds.SOURCE,
        "bluesky-search",
        "1",
        f"{__name__}._search:SearchSource",
        "Bluesky's search, which reaches further back. Needs a login.",
        settings=f"{__name__}._settings:SearchSettings",
    )
    yield Component(kinds.PLATFORM, "bluesky", "1", f"{__name__}._platform:platform", "Bluesky.")
    formats = f"{__name__}._formats"
    yield Component(_FORMAT, "jetstream", "1", f"{formats}:Capture", "Jetstream events, v1 or v2.")
    yield Component(_FORMAT, "bluesky", "1", f"{formats}:Response", "A Bluesky API response.")
