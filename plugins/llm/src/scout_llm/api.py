"""The public names of llm: its settings, the record of model calls, and what they add up to."""

from pathlib import Path

from scout_core import Fact

from ._calls import Call, Usage, calls, calls_behind, dollars, usage
from ._settings import Budget, Limits, Prompting, model_phases

__all__ = [
    "Budget", "Call", "Limits", "Prompting", "Usage", "calls", "calls_behind", "dollars",
    "facts_in_readme", "model_phases", "usage",
]  # fmt: skip


def facts_in_readme(path: Path) -> list[Fact]:
    """Each of its sentences as it stands, with its line as the source, and no id."""
    from ._readme import parse  # The Markdown parser is slow to import.
    from ._templates import read_text

    sentences = parse(read_text(path)).sentences
    return [Fact("", each.text, source=f"{path.name}:{each.line}") for each in sentences]
