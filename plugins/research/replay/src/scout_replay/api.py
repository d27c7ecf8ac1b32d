"""The public names of replay. docs/researcher/replay.md has an example."""

from ._history import Scope
from ._replay import replay
from ._runs import Run
from ._summary import summary
from ._variant import Variant

__all__ = ["Run", "Scope", "Variant", "replay", "summary"]
