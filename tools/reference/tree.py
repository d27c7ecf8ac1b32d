"""The files of the reference tree. Each is Scout's own output, through Scout's own redaction."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from importlib.metadata import version
from typing import Any, NamedTuple

from attrs import asdict

from scout_core.testing import Sandbox
from scout_evidence._redaction import Rule, redact
from scout_grading.api import SCHEMA_VERSION as GRADE_SCHEMA
from scout_grading.api import grade_schema
from scout_paa.api import events
from tools.layout import plugins

from . import fixture

GENERATOR_SCHEMA = 1
MANIFEST = "reference-manifest.json"
EVIDENCE, REPLAY = "reference evidence", "replay"


class Artifact(NamedTuple):
    name: str
    content: bytes
    sources: list[str]
    """Where the code that made it is. Named and not hashed, so that only new output is drift."""
    label: str = EVIDENCE


def _kept(*names: str) -> dict[str, Rule]:
    return dict.fromkeys(names, lambda _: True)


def _figure(value: Any) -> bool:
    return not isinstance(value, str)


_FIGURES: Rule = {"*": _figure}
_COSTS: Rule = {"baseline": _FIGURES, "candidate": _FIGURES}
_SUMMARY: Rule = {
    **_kept("version", "plan_sha256", "interval_method", "interval_resamples", "interval_version"),
    **dict.fromkeys(("correction_coverage", "cost", "exclusions"), _FIGURES),
    "experiment_run_ids": [_figure],
    "segments": [
        {
            **_kept("segment_key", "baseline_model", "baseline_prompt_sha256"),
            "ranking": [lambda _: True],
            "cases": [
                {
                    **_kept("variant", "status", "baseline_distance", "candidate_distance"),
                    "delta": _figure,
                    "costs": _COSTS,
                }
            ],
            "variants": [{**_kept("variant_name"), "counts": _FIGURES, "*": _figure}],
        }
    ],
    "runs": [
        {
            **_kept("experiment_run_id", "variant_name"),
            "statuses": _FIGURES,
            "costs": _COSTS,
            "relevance": {**_kept("cases", "interval_available"), "metrics": {"*": _FIGURES}},
        }
    ],
}
_CORRECTION_AND_PROMPT: Rule = {
    "correction": {
        **_kept("grade_id", "evaluation_id", "project", "revision", "grade_revision_id", "source"),
        **_kept("relevant", "relevance_judgment", "action_judgment", "schema_version"),
        **_kept("graded_at", "needs_regrade", "drawn"),
        "dimensions": [lambda _: True],
    },
    "prompt_override": _kept("phase", "project", "sha256"),
}
_EVENTS: Rule = [
    {
        **_kept("event_schema", "id", "motion_id", "event", "task", "declaration_version", "scope"),
        **_kept("from_position", "to_position", "evidence_ref", "evidence_sha256", "created_at"),
    }
]


def render(scout: Sandbox, inputs: Mapping[str, Any]) -> dict[str, bytes]:
    artifacts = sorted([*_copied(scout), *_exported(scout)])
    files = {each.name: each.content for each in artifacts}
    bundle = json.loads(files["bundle/bundle-manifest.json"])
    own = [f"scout-{name}" for name in ("contracts", *fixture.PLUGINS)]
    manifest = {
        "generator_schema_version": GENERATOR_SCHEMA,
        "generation_inputs": inputs,
        "artifacts": {name: hashlib.sha256(content).hexdigest() for name, content in files.items()},
        "labels": {each.name: each.label for each in artifacts},
        "sources": {each.name: each.sources for each in artifacts},
        "versions": {
            "distributions": {n: version(n) for n in ("paa-contracts", "paa-runtime", *own)},
            "schemas": {
                "audit": bundle["audit_schema_version"],
                "autonomy_event": json.loads(files["autonomy-events.json"])[0]["event_schema"],
                "bundle": bundle["schema_version"],
                "decision": json.loads(files["decision.json"])["artifact_schema"],
                "grade": GRADE_SCHEMA,
                "redaction": bundle["redaction_schema"],
                "replay_summary": json.loads(files["experiment-summary.json"])["version"],
            },
        },
    }
    return files | {MANIFEST: _json(manifest)}


def _copied(scout: Sandbox) -> Iterator[Artifact]:
    """What holds no one's words, or has been redacted already."""
    for pattern, sources in {
        "bundle/*": _made_by("evidence", "phase1"),
        "decision.json": _made_by("phase1", "paa-records"),
        "contracts/paa/*": ["contracts/paa"],
    }.items():
        for path in scout.root.glob(pattern):
            yield Artifact(path.as_posix(), path.read_bytes(), sources)
    yield Artifact("grading_schema.json", _json(grade_schema()), ["contracts/grading_schema.json"])


def _exported(scout: Sandbox) -> Iterator[Artifact]:
    correction = [row for row in scout.rows("grade", "list") if row["edited_text"]][-1]
    [override] = [row for row in scout.rows("prompt", "list") if row["file"]]
    text = scout.run("prompt", "show", override["sha256"]).stdout.strip()
    del override["file"]  # Its separator is the operating system's.
    both = {"correction": correction, "prompt_override": override | {"text": text}}
    yield from _redacted(
        scout, "correction-and-prompt", both, _CORRECTION_AND_PROMPT, "grading", "llm"
    )

    history = [each.to_json_dict() for each in events(scout.open())]
    yield from _redacted(scout, "autonomy-events", history, _EVENTS, "paa")

    candidate = ["--prompt", "draft=candidate.md", "--name", "with-a-link"]
    [summary] = scout.rows("feedback", "replay", *candidate)
    for each in _redacted(scout, "experiment-summary", summary, _SUMMARY, "replay"):
        yield each._replace(label=REPLAY)


def _redacted(
    scout: Sandbox, stem: str, document: Any, rule: Rule, *makers: str
) -> Iterator[Artifact]:
    secret = (scout.root / ".scout/evidence.key").read_bytes()
    kept, records = redact(f"{stem}.json", document, rule, secret)
    sources = _made_by(*makers, "evidence")
    yield Artifact(f"{stem}.json", _json(kept), sources)
    yield Artifact(f"{stem}.redactions.json", _json([asdict(each) for each in records]), sources)


def _made_by(*names: str) -> list[str]:
    known = plugins()
    return ["tools/reference", *(f"plugins/{known[f'scout-{name}'].place}" for name in names)]


def _json(value: object) -> bytes:
    return (json.dumps(value, indent=2, sort_keys=True) + "\n").encode()
