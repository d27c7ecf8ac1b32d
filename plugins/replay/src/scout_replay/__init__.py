"""Tries a candidate on graded history. The public names are those in `api`."""

from collections.abc import Iterator

from scout_core import Component, hookimpl, kinds
from scout_store_sql import SCHEMA

__all__: list[str] = []

_COMMANDS = {
    "replay": "Try an evaluator, model or prompt on graded history.",
    "report": "Compare replays with what Scout did at the time.",
}


@hookimpl
def scout_components() -> Iterator[Component]:
    summary = "Replays, and what each made of each post."
    yield Component(SCHEMA, "replay", "1", f"{__name__}._tables:schema", summary)
    for name, summary in _COMMANDS.items():
        target = f"{__name__}._commands:{name}"
        yield Component(kinds.COMMAND, f"feedback {name}", "1", target, summary)
