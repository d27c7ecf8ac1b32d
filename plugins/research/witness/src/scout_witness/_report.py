"""A run as plain data, from its declaration and ledger alone. It holds no request and no answer."""

import json
from collections import defaultdict
from collections.abc import Sequence
from statistics import median
from typing import Any

from ._entries import Spent
from ._hashing import RECORDS
from ._ledger import Ledger
from ._lineage import Lineage

FORMAT = "scout-witness-report/1"

type Report = dict[str, Any]


def report_of(ledger: Ledger) -> Report:
    start, end, lineages = ledger.start, ledger.end, ledger.lineages
    status = end.status if end else "unfinished"
    report = {
        "format": FORMAT,
        "run": start.run,
        "name": ledger.declaration.name,
        "label": ledger.declaration.label,
        "house": start.house,
        "status": status,
        "cause": end.cause if end else "",
        "started": start.at,
        "ended": end.at if end else None,
        "resumptions": ledger.resumptions,
        "declaration_sha256": start.declaration,
        "ledger_sha256": ledger.head.sha256,
        "ledger_lines": ledger.head.lines,
        "obligations": ledger.verdicts(status),
        "earlier": start.earlier,
        "spent": sum((each.spent for each in lineages), Spent()),
        "curves": _curves(lineages),
        "histories": [_history(each) for each in lineages],
        "declaration": ledger.declaration,
    }
    plain: Report = json.loads(json.dumps(RECORDS.unstructure(report)))
    return plain


def _curves(lineages: Sequence[Lineage]) -> dict[str, list[dict[str, float]]]:
    """For each arm and round, the median score of the histories that got that far."""
    scores: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for lineage in lineages:
        for at, arms in lineage.scores.items():
            for arm, score in arms.items():
                scores[arm][at].append(score)
    return {
        arm: [
            {"round": at, "median": round(median(values), 4), "histories": len(values)}
            for at, values in sorted(rounds.items())
        ]
        for arm, rounds in scores.items()
    }


def _history(lineage: Lineage) -> dict[str, Any]:
    return {
        "history": lineage.history,
        "rounds": lineage.round,
        "scores": [round(arms["house"], 4) for arms in lineage.scores.values()],
        "stopped": lineage.stopped,
        "internal_inputs": [
            {"round": at, "what": what}
            for at, inputs in lineage.helped.items()
            for what in dict.fromkeys(inputs)
        ],
    }
