"""The source's keys in `scout.yaml`, and the platform's limits."""

import re

from attrs import field, frozen, validators

from scout_core import Platform, SourceSettings, Workspace

_PAGE = re.compile(r"(?<!/)/(?:(?:t|c|u|tag)/.*|latest(?:\.\w+)?|categories|top|posts\.json)?$")


@frozen(kw_only=True)
class Settings(SourceSettings):
    url: str = field(
        validator=validators.min_len(1),
        metadata={"help": "The forum's address, or that of any page on it."},
    )
    prefilter: bool = field(
        default=True,
        metadata={
            "help": "Keep only the posts that have a keyword. Turn it off for your own forum."
        },
    )
    overlap_minutes: float = field(
        default=60,
        validator=validators.ge(0),
        metadata={"help": "How far each poll reads back, for edits."},
    )

    @property
    def root(self) -> str:
        """A forum may be under a path, so only Discourse's own pages are cut off."""
        return _PAGE.sub("", re.split(r"[?#]", self.url)[0].rstrip("/"))


def platform(_: Workspace) -> Platform:
    return Platform("discourse", 32_000)
