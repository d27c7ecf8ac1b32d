"""A promotion report: its criteria, its two renderings, and the decision artifact that it backs."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from attrs import frozen
from paa_runtime import evidence_ref_for, store_evidence

from scout_core import canonical_json, sha256

from ._documents import ARTIFACT_SCHEMA, stamp
from ._mandates import Document, Mandate


@frozen
class Criterion:
    name: str
    title: str
    outcome: Literal["passed", "failed", "not_applicable"]
    numerator: int = 0
    denominator: int = 0
    findings: Sequence[str] = ()
    """What is missing and what to do, or why it does not apply. Never a post's words."""
    evidence_refs: Sequence[str] = ()
    needs_time: bool = False
    """Whether only more time can meet it. Other criteria are then suggested first."""
    link: tuple[str, str] | None = None
    """The label and path of a page in the web UI on which to work on it."""

    @property
    def passed(self) -> bool:
        """A criterion that does not apply counts as passed."""
        return self.outcome != "failed"

    @property
    def progress(self) -> float:
        """This runs from 0 to 1, and reaches 1 only once the criterion has passed."""
        return 1.0 if self.passed else min(self.numerator / (self.denominator or 1), 0.99)

    def as_json(self) -> Document:
        return {
            "title": self.title,
            "outcome": self.outcome,
            "passed": self.passed,
            "numerator": self.numerator,
            "denominator": self.denominator,
            "findings": list(self.findings),
            "evidence_refs": list(self.evidence_refs),
        }


@frozen(kw_only=True)
class Report:
    """Whether a task has earned its declared promotion. Equal inputs give equal bytes."""

    title: str
    schema_version: int
    mandate: Mandate
    observed_from: datetime
    observed_to: datetime
    generated_at: datetime
    criteria: Sequence[Criterion]
    counts: Mapping[str, int]
    settings: Mapping[str, Any]
    """These are the thresholds that the report was held to."""
    population: int
    """How many cases qualified."""
    limit: int
    """The most cases that `evidence` may cover."""
    evidence: Sequence[Document]

    @property
    def eligible(self) -> bool:
        return all(each.passed for each in self.criteria)

    @property
    def missing(self) -> list[str]:
        return [finding for each in self.criteria if not each.passed for finding in each.findings]

    def as_json(self) -> Document:
        return {
            "report": self.mandate.promotion["report"],
            "schema_version": self.schema_version,
            **self.mandate.fields(),
            "window": {"from": stamp(self.observed_from), "to": stamp(self.observed_to)},
            "generated_at": stamp(self.generated_at),
            "eligible": self.eligible,
            "missing": self.missing,
            "criteria": {each.name: each.as_json() for each in self.criteria},
            "counts": dict(self.counts),
            "settings": dict(self.settings),
        }

    def canonical_json(self) -> str:
        return canonical_json(self.as_json())

    def markdown(self) -> str:
        return "\n".join(_markdown(self)) + "\n"

    def decision(self) -> Document:
        """The decision artifact. It names the report and each record by its hash."""
        promotion, report = self.mandate.promotion, sha256(self.canonical_json())
        hashes = (sha256(canonical_json(record)) for record in self.evidence)
        return {
            "artifact_schema": ARTIFACT_SCHEMA,
            "artifact_id": f"{promotion['report']}-{report[:16]}",
            **self.mandate.fields(),
            "decision": {
                "kind": "promotion",
                "from_position": promotion["from"],
                "to_position": promotion["to"],
                "outcome": "eligible" if self.eligible else "ineligible",
            },
            "policy": {"id": promotion["report"], "version": str(self.schema_version)},
            "window": {
                **promotion["window"],
                "observed_from": stamp(self.observed_from),
                "observed_to": stamp(self.observed_to),
            },
            "population": {
                "limit": self.limit,
                "total_qualifying": self.population,
                "snapshot_at": stamp(self.generated_at),
            },
            "included_evidence": [
                {"evidence_ref": evidence_ref_for(each), "evidence_sha256": each} for each in hashes
            ],
            "excluded_evidence": [],
            "generated_at": stamp(self.generated_at),
            "source_references": [evidence_ref_for(report)],
        }

    def store(self, root: Path) -> Path:
        """File the records, the report and the artifact in `evidence/paa/`; return the last."""
        for document in [*self.evidence, self.as_json(), self.decision()]:
            reference, _ = store_evidence(canonical_json(document).encode(), root=root)
        return root / reference


def _markdown(report: Report) -> Iterator[str]:
    declaration, scope = report.mandate.declaration, report.mandate.scope
    promotion = report.mandate.promotion
    yield f"# {report.title}: {'eligible' if report.eligible else 'not eligible'}\n"
    yield f"- Task: `{declaration.task}`, version {declaration.version}, {declaration.deployment}"
    if scope:
        yield f"- Scope: `{scope}`"
    yield f"- Promotion: {promotion['from']} to {promotion['to']}"
    start, end = (f"{each:%Y-%m-%d %H:%M}" for each in (report.observed_from, report.observed_to))
    yield f"- Window: {start} to {end} UTC"
    if report.missing:
        yield "\n## Still missing\n"
        yield from (f"- {finding}" for finding in report.missing)
    yield "\n## Criteria\n\n| Criterion | Outcome | Count |\n|---|---|---|"
    for each in report.criteria:
        count = f"{each.numerator:,} of {each.denominator:,}" if each.denominator else ""
        yield f"| {each.title} | {each.outcome.replace('_', ' ')} | {count} |"
    if noted := [each for each in report.criteria if each.passed and each.findings]:
        yield "\n## Notes\n"
        for each in noted:
            yield f"- **{each.title}:** {each.outcome.replace('_', ' ')}. {' '.join(each.findings)}"
    for title, values in (("Counts", report.counts), ("Settings", report.settings)):
        yield f"\n## {title}\n"
        yield from (f"- {name.replace('_', ' ')}: {value:,}" for name, value in values.items())
