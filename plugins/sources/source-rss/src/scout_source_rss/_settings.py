"""The source's keys in `scout.yaml`, and the platform's limits."""

from attrs import field, frozen

from scout_core import Platform, SourceSettings, Workspace


@frozen(kw_only=True)
class Settings(SourceSettings):
    url: str = field(metadata={"help": "The feed's address."})

    def __attrs_post_init__(self) -> None:
        if not self.url.lower().startswith(("http://", "https://")):
            raise ValueError("url must be the feed's whole address, starting with https://")


def platform(workspace: Workspace) -> Platform:
    """A feed does not say what its site allows."""
    return Platform("rss", workspace.config.default_length_limit)
