"""The structural stage: the JSON Schemas that paa-contracts publishes."""

import json
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from typing import Any

import paa_contracts
from attrs import frozen
from jsonschema import Draft7Validator, FormatChecker
from paa_contracts import CaseKind, SchemaId
from referencing import Registry, Resource

SCHEMAS: dict[CaseKind, SchemaId] = {
    "task": "paa-task",
    "event": "paa-autonomy-event",
    "evidence": "paa-evidence-record",
    "decision": "paa-decision-artifact",
    "operating": "paa-operating-record",
}
_LONGEST_MESSAGE = 200


@frozen
class Problem:
    stage: str
    code: str
    path: str
    """A JSON pointer."""
    message: str


@cache
def _validators() -> dict[str, Any]:
    """The keys are the kinds of document, and the `$id` of each known payload schema."""
    schemas = {str(kind): paa_contracts.load_schema(id) for kind, id in SCHEMAS.items()}
    own = (files(__package__) / "payloads").iterdir()
    for path in (*paa_contracts.payload_schema_paths(), *own):
        schema = json.loads(path.read_bytes())
        schemas[schema["$id"]] = schema
    known = Registry().with_resources(
        (each["$id"], Resource.from_contents(each)) for each in schemas.values()
    )
    # Named, so that a format whose library is missing is an error and not a silent pass.
    formats = FormatChecker(["date-time", "uri"])
    return {
        key: Draft7Validator(schema, registry=known, format_checker=formats)
        for key, schema in schemas.items()
    }


def structural_problems(kind: CaseKind, document: Any, at: str = "") -> list[Problem]:
    validators = _validators()
    found = list(_problems(validators[kind].iter_errors(document), at))
    if kind == "evidence" and not found and document["payload_schema"] in validators:
        found += _problems(validators[document["payload_schema"]].iter_errors(document), at)
    return list(dict.fromkeys(found))


def _problems(errors: Iterable[Any], at: str) -> Iterator[Problem]:
    for error in errors:
        steps = (str(step).replace("~", "~0").replace("/", "~1") for step in error.absolute_path)
        path = at + "".join(f"/{step}" for step in steps)
        message = error.message
        if len(message) > _LONGEST_MESSAGE:  # It starts with the value, and ends with the rule.
            message = f"{message[:60]} ... {message[-120:]}"
        yield Problem("structural", error.validator, path, message)
        yield from _problems(error.context, at)
