"""For Scout's own plugins. Nothing here is public, or kept from one release to the next."""

from pathlib import Path

from scout_core import Fact

from ._calls import dollars
from ._settings import Budget, Limits, Prompting, model_phases

__all__ = ["Budget", "Limits", "Prompting", "dollars", "facts_in_readme", "model_phases"]


def facts_in_readme(path: Path) -> list[Fact]:
    """Each of its sentences as it stands, with its line as the source, and no id."""
    from ._readme import parse  # The Markdown parser is slow to import.
    from ._templates import read_text

    sentences = parse(read_text(path)).sentences
    return [Fact("", each.text, source=f"{path.name}:{each.line}") for each in sentences]
