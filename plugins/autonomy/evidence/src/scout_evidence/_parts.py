"""The workspace's records as JSON, each with the rule for what may leave. None is redacted yet.

A record is taken whole, so a field that is added to it later arrives here, and is stripped.
"""

import dataclasses
import hashlib
import json
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import attrs

from scout_core import Evaluation, Workspace, kinds
from scout_grading.api import Graded
from scout_phase1.api import Report

from . import _allowed as allowed
from ._choosing import is_live
from ._redaction import Rule

AUDIT = "audit.json"
SOURCE = "source.json"
PARENT = "parent.json"
EVALUATION = "after-evaluation.json"
GRADE = "grade.json"
GATE_BLOCK = "gate-block.json"
BEFORE = "before.json"


@attrs.frozen
class Part:
    document: Any
    rule: Rule


type Parts = dict[str, Part | str]
"""The keys are file names. For a part that the workspace lacks, the value says why."""


def audit_part(report: Report) -> Parts:
    return {AUDIT: Part(_plain(report.as_json()), allowed.for_audit(report))}


def case_parts(
    view: Workspace, evaluation: Evaluation | None, grade: Graded | None, window: Mapping[str, Any]
) -> Parts:
    """One post, its parent, what Scout made of it, and what the operator made of that."""
    if evaluation is None:
        return dict.fromkeys((SOURCE, PARENT, EVALUATION, GRADE), "No post has been judged.")
    source = _plain(evaluation.post) | {"post_key": evaluation.post_key}
    source["live"] = is_live(view, evaluation)
    names = [name for name in source if name.startswith("parent_")]
    parent = {name.removeprefix("parent_"): source.pop(name) for name in names}
    return {
        SOURCE: Part(source, allowed.for_source(view.registry.names(kinds.PLATFORM))),
        PARENT: Part(parent | {"reply_post_key": evaluation.post_key}, allowed.PARENT)
        if any(parent.values())
        else "The post has no stored parent.",
        EVALUATION: _evaluation(evaluation, window),
        GRADE: Part(_plain(grade.as_json()), allowed.GRADE)
        if grade
        else "The evaluation has no grade.",
    }


def block_part(evaluation: Evaluation | None, window: Mapping[str, Any]) -> Parts:
    if evaluation is None:
        return {GATE_BLOCK: "No gate has blocked a draft."}
    violations = [
        {**violation, "gate": verdict.by.name}
        for verdict in evaluation.verdicts
        if verdict.step == "gate"
        for violation in verdict.details.get("violations", ())
    ]
    return {GATE_BLOCK: _evaluation(evaluation, window, violations=violations)}


def before_part(path: Path | None) -> Parts:
    """The file may be a whole database, so the bundle gets only its size and a salted hash."""
    if path is None:
        return {}
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    return {BEFORE: Part({"file_sha256": digest, "bytes": path.stat().st_size}, allowed.BEFORE)}


def _evaluation(evaluation: Evaluation, window: Mapping[str, Any], **more: Any) -> Part:
    document = attrs.asdict(evaluation, recurse=False) | more
    del document["post"], document["dossier"], document["renamed_to"]
    document |= {
        "project": evaluation.project,
        "dossier_revision": evaluation.dossier.revision,
        # The day alone is kept: a stream judges a post within seconds, so the time would find it.
        "evaluated_on": f"{evaluation.evaluated_at.astimezone(UTC):%Y-%m-%d}",
        "in_window": window["start"] <= evaluation.evaluated_at < window["end"],
    }
    return Part(_plain(document), allowed.for_evaluation(evaluation.dossier))


def _plain(record: object) -> Any:
    def convert(value: Any) -> Any:
        if isinstance(value, datetime):
            return value.astimezone(UTC).isoformat().replace("+00:00", "Z")
        if attrs.has(type(value)):
            return attrs.asdict(value, recurse=False)
        if dataclasses.is_dataclass(value):
            return vars(value)
        return dict(value) if isinstance(value, Mapping) else str(value)

    return json.loads(json.dumps(record, default=convert))
