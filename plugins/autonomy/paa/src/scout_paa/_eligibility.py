"""Whether a piece of evidence supports a promotion."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any, cast

from paa_runtime import evidence_ref_for

from scout_core import Workspace, canonical_json, parse_time

from . import Hooks, _evidence
from ._records import AutonomyError, Position
from ._validation import schema_fault

type Artifact = Mapping[str, Any]

_REFERENCE = re.compile(r"evidence/paa/([0-9a-f]{64})/evidence\.json")


def check_promotion(workspace: Workspace, start: Position, evidence: bytes) -> Artifact | None:
    """Return the decision artifact that the evidence is, once all that it cites is in the store.

    A task in shadow grants nothing, so it also takes evidence of any other kind.
    """
    declaration = start.declaration
    report = declaration.content["promotion"]["report"]
    if declaration.deployment == "disabled":
        raise AutonomyError(
            f"{start} is disabled, so it cannot be promoted. "
            f"`{workspace.command} paa activate {declaration.task}` enables it"
        )
    if (artifact := _artifact(evidence)) is None:
        if start.enforced:
            raise AutonomyError(
                f"{start} is active, so its promotion needs the decision artifact of an eligible "
                f"{report} as evidence, and this is no decision artifact"
            )
        return None
    refusal = f"the decision artifact cannot promote {start}"
    if objection := next(_objections(artifact, start, workspace.now()), ""):
        raise AutonomyError(f"{refusal}: {objection}")
    for sha256 in _cited(artifact):
        _evidence.ensure_stored(workspace, sha256)
    hooks = cast(Hooks, workspace.hooks)
    answers = hooks.scout_paa_check_decision(workspace=workspace, artifact=artifact)
    if start.enforced and not answers:
        raise AutonomyError(f"{refusal}: no installed plugin makes the report {report}")
    if missing := [finding for answer in answers for finding in answer]:
        raise AutonomyError(f"{refusal}: made again now, {report} is not eligible. {missing[0]}")
    return artifact


def with_attachments(evidence: bytes, references: Sequence[str]) -> bytes:
    """A motion has one piece of evidence, so the artifact cites whatever goes with it."""
    if (artifact := _artifact(evidence)) is None:
        raise AutonomyError("a file can be attached only to a decision artifact")
    sources = list(dict.fromkeys([*artifact["source_references"], *references]))
    return canonical_json({**artifact, "source_references": sources}).encode()


def window_of(artifact: Artifact) -> tuple[datetime, datetime]:
    return _time(artifact["window"]["observed_from"]), _time(artifact["window"]["observed_to"])


def _artifact(evidence: bytes) -> Artifact | None:
    document: Any = None
    with suppress(ValueError, RecursionError):
        document = json.loads(evidence)
    if not isinstance(document, dict) or "artifact_schema" not in document:
        return None
    if fault := schema_fault("paa-decision-artifact", document):
        raise AutonomyError(f"the decision artifact is malformed: {fault}")
    return document


def _objections(artifact: Artifact, position: Position, now: datetime) -> Iterator[str]:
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
    (start, end), made = window_of(artifact), _time(artifact["generated_at"])
    if start > end:
        yield "its window ends before it begins"
    if made > now:
        yield f"it is dated {made:%Y-%m-%d %H:%M} UTC, which is in the future"
    demoted = position.event and datetime.fromisoformat(position.event.created_at)
    if demoted and made <= demoted:
        yield f"it was made before the last demotion ({demoted:%Y-%m-%d %H:%M} UTC); make a new one"
    for each in artifact["included_evidence"]:
        if each["evidence_ref"] != evidence_ref_for(each["evidence_sha256"]):
            yield f"{each['evidence_ref']} is not where its hash says that evidence is kept"


def _cited(artifact: Artifact) -> list[str]:
    """The hashes of its records, and of those sources that are evidence too."""
    references = [each["evidence_ref"] for each in artifact["included_evidence"]]
    found = map(_REFERENCE.fullmatch, [*references, *artifact["source_references"]])
    return [each[1] for each in found if each]


def _time(text: str) -> datetime:
    try:
        return parse_time(text)
    except (ValueError, OverflowError) as error:
        raise AutonomyError(f"the decision artifact is malformed: {error}") from error
