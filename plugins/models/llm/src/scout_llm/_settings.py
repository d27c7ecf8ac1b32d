"""The `budget`, `cascade` and `prompts` sections of scout.yaml."""

from attrs import field, frozen, validators

from scout_core import Workspace

_LIMIT = validators.optional(validators.ge(0))
_SCORE = [validators.ge(0.0), validators.le(1.0)]


@frozen
class Limits:
    calls: int | None = field(default=None, validator=_LIMIT)
    tokens: int | None = field(default=None, validator=_LIMIT)
    usd: float | None = field(default=None, validator=_LIMIT)


@frozen
class Budget:
    scan: Limits = Limits()
    day: Limits = Limits()
    """Days are counted in UTC."""


@frozen
class Routing:
    first: str = "embedding"
    """This judge sees every post."""
    low: float = field(default=0.08, validator=_SCORE)
    high: float = field(default=0.9, validator=_SCORE)
    """The model is asked about the posts that `first` scores from `low` to `high`."""

    def __attrs_post_init__(self) -> None:
        if self.low > self.high:
            raise ValueError("low must not be above high")
        if self.first in ("cascade", "llm"):
            raise ValueError("first must be a judge that needs no model, such as embedding")


@frozen
class Prompting:
    folder: str = "prompts"
    """The workspace keeps its overrides here."""
    max_facts: int = field(default=12, validator=validators.gt(0))


def model_phases(workspace: Workspace) -> list[str]:
    """List the phases that a model works in, in their order."""
    config = workspace.config
    used = {
        "relevance": config.relevance in ("llm", "cascade"),
        "draft": config.drafter == "llm",
        "critic": config.critic == "response_quality"
        or (config.drafter == "llm" and not config.critic),
    }
    return [phase for phase in used if used[phase]]
