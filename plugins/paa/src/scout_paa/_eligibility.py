"""Whether a piece of evidence supports a promotion."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any

from scout_core import parse_time

from ._records import AutonomyError, Position
from ._validation import schema_fault

type Artifact = Mapping[str, Any]


def supporting_artifact(evidence: bytes, position: Position) -> Artifact | None:
    """The decision artifact that the evidence is. Raises `AutonomyError` if it will not do.

    A task in shadow grants nothing, so it also takes evidence of any other kind.
    """
    document: Any = None
    with suppress(ValueError, RecursionError):
        document = json.loads(evidence)
    report = position.declaration.content["promotion"]["report"]
    if not isinstance(document, dict) or "artifact_schema" not in document:
        if not position.enforced:
            return None
        raise AutonomyError(
            f"{position} is active, so its promotion needs the decision artifact of an eligible "
            f"{report} as evidence, and this is no decision artifact"
        )
    if fault := schema_fault("paa-decision-artifact", document):
        raise AutonomyError(f"the decision artifact is malformed: {fault}")
    if objections := list(_objections(document, position)):
        raise AutonomyError(f"the decision artifact cannot promote {position}: {objections[0]}")
    return document


def observed_from(artifact: Artifact) -> datetime:
    return _time(artifact["window"]["observed_from"])


def _objections(artifact: Artifact, position: Position) -> Iterator[str]:
    declaration, decision = position.declaration, artifact["decision"]
    promotion = declaration.content["promotion"]
    for name, given, needed in (
        ("task", artifact["task"], declaration.task),
        ("declaration version", artifact["declaration_version"], declaration.version),
        ("scope", artifact["scope"], position.scope),
        ("kind", decision["kind"], "promotion"),
        ("from_position", decision["from_position"], promotion["from"]),
        ("to_position", decision["to_position"], promotion["to"]),
        ("policy", artifact["policy"]["id"], promotion["report"]),
        ("outcome", decision["outcome"], "eligible"),
    ):
        if given != needed:
            yield f"its {name} is {json.dumps(given)}, not {json.dumps(needed)}"
    if observed_from(artifact) > _time(artifact["window"]["observed_to"]):
        yield "its window ends before it begins"
    changed = position.event and datetime.fromisoformat(position.event.created_at)
    if changed and _time(artifact["generated_at"]) < changed.replace(microsecond=0):
        yield f"it was made before the last demotion ({changed:%Y-%m-%d %H:%M} UTC); make a new one"
    for each in artifact["included_evidence"]:
        if each["evidence_ref"] != f"evidence/paa/{each['evidence_sha256']}/evidence.json":
            yield f"{each['evidence_ref']} is not where its hash says that evidence is kept"


def _time(text: str) -> datetime:
    try:
        return parse_time(text)
    except (ValueError, OverflowError) as error:
        raise AutonomyError(f"the decision artifact is malformed: {error}") from error
