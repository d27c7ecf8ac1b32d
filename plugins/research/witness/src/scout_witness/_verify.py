"""What is checked of a run beyond what reading its ledger checks."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from scout_core import ConfigError

from ._chain import Mismatch
from ._hashing import RECORDS, canonical
from ._journal import Journal
from ._ledger import STATES, Ledger, read_frozen
from ._report import FORMAT, report_of
from ._state import changes, manifest_of, read_folder

_FAULTS_SHOWN = 10


def check_verdicts(ledger: Ledger) -> None:
    if not ledger.end:
        return
    for name, verdict in ledger.verdicts(ledger.end.status).items():
        recorded = ledger.end.verdicts.get(name)
        if canonical(recorded) != canonical(RECORDS.unstructure(verdict)):
            raise Mismatch(
                f"{ledger.path}: the recorded verdict on {name} is not what its steps give, "
                f"which is {verdict.status}"
            )


def verify(journal: Journal, ledger: Ledger) -> None:
    """Check a run. Only the declaration and ledger are needed, and any other file must agree."""
    if not ledger.end:
        raise Mismatch(
            f"{ledger.path}: has no end. It was shortened, or its run is unfinished; "
            "`witness run` resumes a run, and `witness abandon` ends it."
        )
    check_verdicts(ledger)
    if (frozen := journal.frozen(ledger.start.declaration)).exists():
        read_frozen(frozen, ledger.start.declaration)
    if faults := list(_edited_states(ledger)):
        raise Mismatch("\n".join(faults[:_FAULTS_SHOWN]))


def _edited_states(ledger: Ledger) -> Iterator[str]:
    for lineage in ledger.lineages:
        folder = ledger.folder / STATES / str(lineage.history)
        if folder.exists() and not folder.with_suffix(".writing").exists():
            for path in changes(lineage.manifest, manifest_of(read_folder(folder))):
                what = "derived view" if ledger.declaration.state.is_derived(path) else "state"
                yield f"{folder / path}: the {what} was edited; it is not what the ledger records"


def read_report(path: Path) -> dict[str, Any]:
    try:
        report = json.loads(path.read_bytes())
    except (ValueError, RecursionError):
        report = None
    if not isinstance(report, dict) or report.get("format") != FORMAT or "run" not in report:
        raise ConfigError(f"{path} is not what `witness report --format json` writes")
    return report


def check_report(path: Path, given: dict[str, Any], ledger: Ledger) -> None:
    due, found = (
        {k: json.dumps(v, sort_keys=True) for k, v in each.items()}
        for each in (report_of(ledger), given)
    )
    if differing := changes(due, found):
        raise Mismatch(f"{path}: differs from the ledger's own report in {', '.join(differing)}")
