"""Builds PAA documents. None holds a post's text, author or address."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any

from paa_runtime import CURRENT_OPERATING_SCHEMA

from scout_core import Evaluation, Identity, Status, canonical_json, sha256
from scout_grading.api import SCHEMA_VERSION, Graded
from scout_paa import GRADE
from scout_paa.api import AutonomyEvent

from ._mandates import Document, Mandate, evaluator_of

if TYPE_CHECKING:
    from scout_llm.api import Call

ARTIFACT_SCHEMA = "paa-decision-artifact/0.1.0-draft"
VERDICT_PAYLOAD = "urn:scout:paa:verdict:1"
GRADE_PAYLOAD = "urn:scout:paa:grade:1"

GRADER = Identity("evaluator", "grade", GRADE.version, GRADE)


def stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")


def evidence_record(
    mandate: Mandate,
    by: Identity,
    value: str,
    *,
    case: str,
    input_ref: str,
    output_ref: str | None,
    source: str,
    at: datetime,
    reason_codes: Sequence[str] = (),
    dossier_revision: str = "",
    pins: Mapping[str, str] | None = None,
) -> Document:
    """One evaluator's verdict on one case. `source` names the row that holds it."""
    if by.profile is None:
        raise ValueError(f"{by} is no evaluator")
    return {
        "record_schema": "paa-evidence-record/0.2.0-draft",
        "record_id": f"v{mandate.declaration.version}/{source}",
        **mandate.fields(),
        "subject": {"kind": "case", "id": case},
        "boundary": {"input_ref": input_ref, "output_ref": output_ref},
        "evaluator": evaluator_of(by.profile),
        "verdict": {"value": value, "reason_codes": list(reason_codes)},
        "producer": {"id": by.name, "version": by.version},
        "timestamps": _timestamps(at, at),
        "source_references": [source],
        "payload_schema": VERDICT_PAYLOAD,
        "payload": {"dossier_revision": dossier_revision, "pins": dict(pins or {})},
    }


def verdict_records(
    mandate: Mandate, evaluation: Evaluation, setup: Mapping[str, str]
) -> Iterator[Document]:
    """A record for each verdict on a draft whose evaluator the task declares."""
    for place, verdict in enumerate(evaluation.verdicts):
        if mandate.declares(verdict.by):
            record = evidence_record(
                mandate,
                verdict.by,
                verdict.value,
                **_about(evaluation.id, evaluation.post_key, evaluation.project),
                source=f"evaluations:{evaluation.id}/verdicts/{place}",
                at=evaluation.evaluated_at,
                reason_codes=verdict.reason_codes,
                dossier_revision=evaluation.dossier.revision,
                pins=verdict.pins,
            )
            yield record | {"worker": _worker(evaluation, setup)}


def accepted(graded: Graded) -> bool | None:
    """What a sound grade says of a draft that passed the gates, if anything.

    A reply to an irrelevant post has failed. An excluded grade still counts, or excluding the
    failures would raise the rate.
    """
    if graded.needs_regrade or not is_sound(graded) or not Status(graded.about.status).passed_gates:
        return None
    return graded.draft_accepted if graded.relevant else False


def is_sound(graded: Graded) -> bool:
    """Whether a grade is of today's schema, valid, and what its last revision says."""
    is_current = graded.row["schema_version"] == SCHEMA_VERSION
    is_corrupt = graded.fault or graded.divergent_fields or graded.accepts_declined_draft
    return is_current and graded.revision > 0 and not is_corrupt


def grade_record(mandate: Mandate, graded: Graded) -> Document:
    """A person's verdict on a draft. The grade must be one that speaks of it: see `accepted`."""
    about, grade = graded.about, graded.grade
    record = evidence_record(
        mandate,
        GRADER,
        "accept" if accepted(graded) else "fail",
        **_about(about.evaluation_id, about.post_key, about.project),
        source=f"grade_revisions:{graded.revision_id}",
        at=datetime.fromisoformat(graded.row["graded_at"]),
        reason_codes=grade["dimensions"] or (),
    )
    payload = {
        "relevance_judgment": grade["relevance_judgment"],
        "revision": graded.revision,
        "schema_version": graded.row["schema_version"],
    }
    return record | {"payload_schema": GRADE_PAYLOAD, "payload": payload}


def demotion_artifact(mandate: Mandate, event: AutonomyEvent) -> Document:
    """The decision behind a `position_changed` that took autonomy back."""
    demotion, at = mandate.declaration.content["demotion"], event.created_at
    return {
        "artifact_schema": ARTIFACT_SCHEMA,
        "artifact_id": f"demotion-{event.motion_id}",
        **mandate.fields(),
        "decision": {
            "kind": "demotion",
            "from_position": event.from_position,
            "to_position": event.to_position,
            "outcome": "eligible",
        },
        "policy": {"id": demotion["trigger"], "version": "1"},
        "window": {**demotion["window"], "observed_from": at, "observed_to": at},
        "population": {"limit": 1, "total_qualifying": 1, "snapshot_at": at},
        "included_evidence": [
            {"evidence_ref": event.evidence_ref, "evidence_sha256": event.evidence_sha256}
        ],
        "excluded_evidence": [],
        "generated_at": at,
        "source_references": [f"autonomy_events:{event.id}"],
    }


def operating_record(mandate: Mandate, call: "Call") -> Document:
    """What one model call used. An amount that is not known is null, never zero."""
    rates = ",".join(f"{name}={rate}" for name, rate in sorted((call.price or {}).items()))
    price = {"currency": "USD", "amount": call.usd, "basis": f"configured-rates:{rates}"}
    return {
        "record_schema": CURRENT_OPERATING_SCHEMA,
        "record_id": f"model_calls:{call.id}",
        **mandate.fields(),
        "subject": {"kind": "case", "id": _case(call.post_key, call.project)},
        "worker": {
            "id": f"{call.plugin}/{call.phase}",
            "version": call.model,
            "configuration_ref": f"sha256:{call.template_sha256}",
        },
        "usage": {
            "llm_calls": 1,
            "input_tokens": call.input_tokens,
            "cached_tokens": call.cached_tokens,
            "output_tokens": call.output_tokens,
        },
        "price": None if call.usd is None else price,
        "timestamps": _timestamps(
            call.started_at, call.started_at + timedelta(seconds=call.seconds)
        ),
        "source_references": [f"model_calls:{call.id}", f"outcome:{call.outcome}"],
    }


def _case(post_key: int | None, project: str) -> str:
    return f"posts:{post_key}/{project}"


def _about(evaluation_id: int, post_key: int, project: str) -> dict[str, Any]:
    return {
        "case": _case(post_key, project),
        "input_ref": f"posts:{post_key}",
        "output_ref": f"evaluations:{evaluation_id}",
    }


def _worker(evaluation: Evaluation, setup: Mapping[str, str]) -> Document:
    """The drafter, with a hash of the whole setup for which autonomy is granted."""
    by = next(each.by for each in evaluation.verdicts if each.step == "draft")
    digest = sha256(canonical_json(setup))
    return {"id": by.name, "version": by.version, "configuration_ref": f"sha256:{digest}"}


def _timestamps(started: datetime, completed: datetime) -> Document:
    done = stamp(completed)
    return {"started_at": stamp(started), "completed_at": done, "recorded_at": done}
