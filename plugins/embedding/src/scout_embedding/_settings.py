"""The `embedding` section of scout.yaml."""

from attrs import field, frozen, validators


@frozen(kw_only=True)
class Settings:
    model: str = ""
    """A folder that holds the model, relative to the workspace. Left out, it is downloaded."""
    threshold: float = field(default=0.5, validator=[validators.gt(0), validators.lt(1)])
    """The least score of a relevant post."""
    threads: int = field(default=0, validator=[validators.ge(0), validators.le(256)])
    """0 means one for each core, up to 8."""
