"""Reads the `digest` section of scout.yaml."""

from datetime import tzinfo
from zoneinfo import ZoneInfo

from attrs import field, frozen, validators


@frozen(kw_only=True)
class DigestSettings:
    timezone: str = ""
    """This IANA name decides when a digest's day begins. The default is this machine's zone."""
    per_project: int = field(default=50, validator=validators.gt(0))

    def __attrs_post_init__(self) -> None:
        try:
            _ = self.zone
        except (KeyError, ValueError, OSError):
            raise ValueError(
                f"timezone {self.timezone!r} is unknown; give a name such as Europe/Paris or UTC"
            ) from None

    @property
    def zone(self) -> tzinfo | None:
        """None means local time, as it does to `datetime`."""
        return ZoneInfo(self.timezone) if self.timezone else None
