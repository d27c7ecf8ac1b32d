"""The semantic stages: whether a well-formed document agrees with the declarations and evidence."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from attrs import evolve, frozen
from paa_runtime import EvidenceError, evidence_ref_for, verify_evidence

from ._mandates import Document
from ._structure import Problem

type Declared = Mapping[str, Any]

_MOTION_FIELDS = (
    "task", "declaration_version", "scope", "from_position", "to_position", "evidence_ref",
    "evidence_sha256",
)  # fmt: skip
_LEGAL_ORDERS = (
    ["motion_proposed"],
    ["motion_proposed", "motion_rejected"],
    ["motion_proposed", "motion_approved", "position_changed"],
)


def _problem(kind: str, code: str, path: str, message: str) -> Problem:
    return Problem(f"{kind}_semantic", f"{kind}.{code}", path, message)


@frozen
class Rules:
    declarations: Mapping[tuple[str, int], Declared]
    """The keys are the task and the version."""
    roots: Sequence[Path]
    """The folders that hold an `evidence/paa/`."""

    def evidence(self, record: Document) -> Iterator[Problem]:
        yield from self._filing("evidence", record)
        declaration = self._declaration(record)
        if declaration and record["evaluator"] not in declaration["evaluators"]:
            message = "the task declares no evaluator with these seven fields"
            yield _problem("evidence", "evaluator_identity_mismatch", "/evaluator", message)

    def operating(self, record: Document) -> Iterator[Problem]:
        return self._filing("operating", record)

    def decision(self, artifact: Document) -> Iterator[Problem]:
        yield from self._filing("decision", artifact)
        decision = artifact["decision"]
        if not self._declares(artifact, decision, [decision["kind"]]):
            message = f"the task declares no such {decision['kind']}"
            yield _problem("decision", "undeclared_transition", "/decision", message)
        seen: dict[str, str] = {}
        for population in ("included_evidence", "excluded_evidence"):
            for index, item in enumerate(artifact[population]):
                at, reference = f"/{population}/{index}", item["evidence_ref"]
                yield from self._reference("decision", item, at)
                if seen.get(reference) == population:
                    yield _problem("decision", "duplicate_evidence_reference", at, "listed twice")
                elif reference in seen:
                    message = "both included and excluded"
                    yield _problem("decision", "evidence_in_both_populations", at, message)
                seen[reference] = population

    def history(self, events: Sequence[Document]) -> Iterator[Problem]:
        """The events are taken in the order given, since a clock can go back."""
        motions = defaultdict(list)
        ids = set()
        for index, event in enumerate(events):
            motions[event["motion_id"]].append((index, event))
            if event["id"] in ids:
                yield _problem("event", "duplicate_id", f"/{index}", "another event has this id")
            ids.add(event["id"])
        for id, motion in motions.items():
            for each in self._motion(motion):
                yield evolve(each, message=f"motion {id}: {each.message}")

    def _motion(self, events: Sequence[tuple[int, Document]]) -> Iterator[Problem]:
        first, kinds = events[0][1], list[str]()
        for index, event in events:
            if drifted := [name for name in _MOTION_FIELDS if event[name] != first[name]]:
                message = f"{', '.join(drifted)} changed after its first event"
                yield _problem("event", "identity_drift", f"/{index}", message)
            if event["event"] in kinds:
                message = f"a second {event['event']}"
                yield _problem("event", "duplicate_event_kind", f"/{index}", message)
            else:
                kinds.append(event["event"])
        if "motion_proposed" not in kinds:
            yield _problem("event", "no_proposal", "", "it was never proposed")
        elif "motion_rejected" in kinds and {"motion_approved", "position_changed"} & set(kinds):
            yield _problem(
                "event", "contradictory_terminal_events", "", "both rejected and carried"
            )
        elif kinds not in _LEGAL_ORDERS:
            yield _problem("event", "illegal_order", "", f"its events are {', '.join(kinds)}")
        for each in self._filing("event", first):
            yield evolve(each, path="")
        if not self._declares(first, first, ["promotion", "demotion"]):
            message = f"{first['from_position']} to {first['to_position']} is not declared"
            yield _problem("event", "undeclared_transition", "", message)
        yield from self._reference("event", first, "")

    def _declaration(self, document: Document) -> Declared | None:
        return self.declarations.get((document["task"], document["declaration_version"]))

    def _filing(self, kind: str, document: Document) -> Iterator[Problem]:
        name = f"version {document['declaration_version']} of {document['task']}"
        if (declaration := self._declaration(document)) is None:
            message = f"there is no declaration of {name}"
            yield _problem(
                kind, "unregistered_declaration_version", "/declaration_version", message
            )
        elif document["scope"] not in declaration.get("scopes", [None]):
            message = f"{name} declares {', '.join(declaration.get('scopes', ['no scopes']))}"
            yield _problem(kind, "undeclared_scope", "/scope", message)

    def _declares(self, document: Document, move: Document, kinds: Sequence[str]) -> bool:
        """True without a declaration, which `_filing` reports."""
        declaration = self._declaration(document)
        return declaration is None or any(
            (each["from"], each["to"]) == (move["from_position"], move["to_position"])
            for each in (declaration[kind] for kind in kinds)
        )

    def _reference(self, kind: str, item: Mapping[str, Any], at: str) -> Iterator[Problem]:
        reference, digest = item["evidence_ref"], item["evidence_sha256"]
        if reference != evidence_ref_for(digest):
            message = "evidence_ref is not the address of evidence_sha256"
            yield _problem(kind, "ref_hash_disagreement", at, message)
        elif not (holders := [root for root in self.roots if (root / reference).exists()]):
            yield _problem(kind, "evidence_missing", at, f"there is no {reference}")
        else:
            try:
                verify_evidence(reference, digest, root=holders[0])
            except EvidenceError as error:
                yield _problem(kind, "evidence_tampered", at, str(error))
