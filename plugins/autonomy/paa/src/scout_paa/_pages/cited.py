"""Reads the report that a motion cites, for its approver. Anyone may have written it."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

from attrs import frozen

from scout_core import ScoutError, Workspace, parse_time, structure

from .._evidence import read_evidence

_REFERENCE = re.compile(r"evidence/paa/([0-9a-f]{64})/evidence\.json")
_MOST = 50


@frozen
class Check:
    title: str
    outcome: str
    passed: bool
    numerator: int
    denominator: int
    findings: list[str]
    evidence_refs: list[str]


@frozen
class CitedReport:
    name: str
    start: datetime
    end: datetime
    criteria: list[Check]


def cited_report(workspace: Workspace, artifact: Any) -> CitedReport | None:
    """The first of its sources that is at hand, intact, and has the form of a promotion report."""
    for sha256 in _sources(artifact):
        with suppress(ScoutError, ValueError, OverflowError, RecursionError):
            match json.loads(read_evidence(workspace, sha256)):
                case {
                    "report": str(name),
                    "window": {"from": str(start), "to": str(end)},
                    "criteria": dict(criteria),
                } if len(criteria) <= _MOST:
                    checks = [structure(each, Check, name) for each in criteria.values()]
                    return CitedReport(name, parse_time(start), parse_time(end), checks)
    return None


def _sources(artifact: Any) -> Iterator[str]:
    match artifact:
        case {"source_references": list(references)}:
            found = (_REFERENCE.fullmatch(str(each)) for each in references[:_MOST])
            yield from (each[1] for each in found if each)
