"""The public names of the learning plugin. docs/reference/learning.md has an example."""

from ._scorer import Example, Scorer, fit

__all__ = ["Example", "Scorer", "fit"]
