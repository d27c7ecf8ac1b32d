"""The public names of llm: its settings, the record of model calls, and what they add up to."""

from ._calls import Call, Usage, calls, calls_behind, dollars, usage
from ._settings import Budget, Limits, Prompting, model_phases

__all__ = [
    "Budget", "Call", "Limits", "Prompting", "Usage", "calls", "calls_behind", "dollars",
    "model_phases", "usage",
]  # fmt: skip
