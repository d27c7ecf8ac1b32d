"""The `canonical` section of scout.yaml."""

from attrs import field, frozen, validators


@frozen(kw_only=True)
class CanonicalSettings:
    min_accept_rate: float = field(default=0.85, validator=[validators.gt(0), validators.le(0.92)])
    """Even 50 of 50 have a lower bound under 0.93."""
