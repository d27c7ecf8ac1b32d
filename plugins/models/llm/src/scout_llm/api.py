"""The public names of llm: the record of model calls, and what they add up to."""

from ._calls import Call, Usage, calls, calls_behind, usage

__all__ = ["Call", "Usage", "calls", "calls_behind", "usage"]
