"""Puts the validator to the fixtures and invalid cases that paa-contracts publishes."""

from collections.abc import Iterator
from copy import deepcopy
from functools import cache
from typing import Any

import paa_contracts as contracts
from attrs import frozen

from ._files import read_documents
from ._meaning import Rules
from ._validation import check_path, check_values, declarations_in

PINNED = "these fix the values of the package's own examples, and are no rule of PAA"


@frozen
class Trial:
    name: str
    stage: str
    """`valid`, or the stage at which it should be rejected."""
    passed: bool | None
    """This is None if the case does not apply."""


@cache
def example_rules() -> Rules:
    roots = [
        contracts.RUNTIME_FIXTURES_ROOT / name
        for name in ("evidence-records", "decision-artifacts")
    ]
    return Rules(declarations_in([contracts.TASK_FIXTURES_ROOT]), roots)


def valid_fixtures() -> list[Any]:
    return [
        *contracts.task_declaration_paths(),
        *contracts.autonomy_event_paths(),
        *contracts.evidence_record_paths(),
        *contracts.decision_artifact_paths(),
        *contracts.operating_record_paths(),
    ]


def trials() -> Iterator[Trial]:
    rules = example_rules()
    for path in valid_fixtures():
        [checked] = check_path(path, rules)
        name = path.relative_to(contracts.EXAMPLES_ROOT).as_posix()
        yield Trial(name, "valid", checked.kind != "other" and not checked.problems)
    for kind in contracts.CASE_KINDS:
        for case in contracts.invalid_cases(kind):
            stage = case["expected"]["stage"]
            yield Trial(case["id"], stage, None if stage == "pinned" else _rejected(kind, case))
    for path in sorted(contracts.TAMPERED_EVIDENCE_ROOT.rglob("evidence.json")):
        [checked] = check_path(path, rules)
        stages = [each.stage for each in checked.problems]
        yield Trial("tampered-evidence", "address", stages == ["address"])


def _rejected(kind: contracts.CaseKind, case: Any) -> bool:
    """Whether it was rejected at the expected stage, with the expected code and path."""
    expected = case["expected"]
    document, at = mutated(kind, case), expected["path"]
    places = {at}
    if kind == "event" and expected["stage"] == "structural":  # Its path starts from one event.
        places = {f"/{index}{at}" for index in range(len(document))}
    return any(
        (each.stage, each.code) == (expected["stage"], expected["code"]) and each.path in places
        for checked in check_values(case["id"], [(None, document)], example_rules())
        for each in checked.problems
    )


def mutated(kind: contracts.CaseKind, case: Any) -> Any:
    [(_, document)] = read_documents(contracts.resolve_case_base(kind, case))
    for change in case["mutations"]:
        holder, key = _place(document, change["path"])
        if change["kind"] == "remove":
            del holder[key]
            continue
        source, name = _place(document, change["from"]) if "from" in change else (change, "value")
        if isinstance(holder, list) and key == len(holder):
            holder.append(deepcopy(source[name]))
        else:
            holder[key] = deepcopy(source[name])
    return document


def _place(document: Any, pointer: str) -> tuple[Any, Any]:
    """The list or mapping that a JSON pointer ends in, and the key within it."""
    step, _, rest = pointer[1:].partition("/")
    key: Any = step.replace("~1", "/").replace("~0", "~")
    if isinstance(document, list):
        key = len(document) if key == "-" else int(key)
    return _place(document[key], f"/{rest}") if rest else (document, key)
