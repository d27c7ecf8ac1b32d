"""The public names of docs. docs/integrator/extending.md says what they are for."""

from ._answering import answer, find_passage, suggestions
from ._records import Answer, Suggestion

__all__ = ["Answer", "Suggestion", "answer", "find_passage", "suggestions"]
