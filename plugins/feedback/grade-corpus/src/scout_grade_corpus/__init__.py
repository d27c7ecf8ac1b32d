"""Audits a database's grades, and repairs what the audit finds. It has no public names."""

from collections.abc import Iterator

from scout_core import Component, hookimpl, kinds

_COMMANDS = {
    "grade-corpus": ("group", "Audit and repair the grades in a database."),
    "grade-corpus audit": ("audit", "Find corrupt grades, changing nothing."),
    "grade-corpus remediate": ("remediate", "Flag or replace the grades that an audit found."),
    "grade-corpus convergence-audit": ("convergence_audit", "Compare grades with their history."),
    "grade-corpus convergence-repair": ("convergence_repair", "Append the missing revisions."),
}


@hookimpl
def scout_components() -> Iterator[Component]:
    for name, (target, summary) in _COMMANDS.items():
        yield Component(kinds.COMMAND, name, "1", f"{__name__}._commands:{target}", summary)
