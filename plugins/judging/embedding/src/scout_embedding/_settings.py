"""The `embedding` section of scout.yaml."""

from attrs import field, frozen, validators


@frozen(kw_only=True)
class Settings:
    model: str = ""
    """A name on Hugging Face, or a folder relative to the workspace."""
    prefix: str | None = None
    """What the model reads before every text. Left out, it is what the model asks for."""
    threshold: float = field(default=0.5, validator=[validators.gt(0), validators.lt(1)])
    """The least score of a relevant post."""
    learn_senses: bool = True
    """Whether a post is also weighed against the project's other keyword hits."""
    threads: int = field(default=0, validator=[validators.ge(0), validators.le(256)])
    """0 means one for each core, up to 8."""
