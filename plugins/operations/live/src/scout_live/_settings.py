"""The `watch` section of scout.yaml."""

from attrs import field, frozen, validators


@frozen(kw_only=True)
class WatchSettings:
    digest_seconds: float = field(default=30, validator=validators.gt(0))
    """The least time between the ends of two scans, each of which rewrites the digest."""
    retry_seconds: float = field(default=60, validator=validators.gt(0))
    """The first pause before failed or postponed work is tried again."""
    quiet_hours: float = field(default=48, validator=[validators.gt(0), validators.le(1_000_000)])
    """How long a polled source may give no post before it is called quiet."""
