"""The `learning` section of scout.yaml."""

from attrs import field, frozen, validators


@frozen(kw_only=True)
class Settings:
    enabled: bool = True
    max_grades: int = field(default=10_000, validator=validators.gt(0))
    """For each project, the newest first."""
    lookback_days: int | None = field(
        default=None, validator=validators.optional([validators.gt(0), validators.le(36_500)])
    )
    """Left out, no grade is too old."""
