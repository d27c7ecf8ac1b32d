"""The `bursts` section of scout.yaml."""

from attrs import field, frozen, validators


@frozen(kw_only=True)
class Settings:
    authors: int = field(default=4, validator=validators.ge(2))
    """A burst has at least this many authors."""
    hours: float = field(default=6, validator=[validators.gt(0), validators.le(24)])
    """They all wrote within this time."""
