"""The source's keys in `scout.yaml`, and the platform's limits."""

from attrs import field, frozen, validators

from scout_core import Platform, SourceSettings, Workspace


@frozen(kw_only=True)
class Settings(SourceSettings):
    prefilter: bool = field(
        default=True,
        metadata={"help": "Check each hit for a keyword: the search is looser than Scout."},
    )
    look_back_days: float = field(
        default=30,
        validator=[validators.ge(0), validators.le(18_000)],
        metadata={"help": "How far back a first run, or a new keyword, looks."},
    )
    overlap_minutes: float = field(
        default=4320,  # The index has stalled for 36 hours, and then been filled in.
        validator=validators.ge(0),
        metadata={"help": "How far each poll reads back, for edits and late-indexed items."},
    )
    parent_lookups: int = field(
        default=50,
        validator=validators.ge(0),
        metadata={"help": "How many parent comments to fetch, for each keyword and poll."},
    )


def platform(_: Workspace) -> Platform:
    return Platform("hackernews", 2000)
