"""Derives error messages and the grading form from the contract, `grading_schema.json`."""

import json
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from attrs import frozen

SCHEMA_VERSION = 3
MAX_TEXT_CHARACTERS = 100_000


@cache
def grade_schema() -> dict[str, Any]:
    """The JSON Schema of the envelope `{grade, evaluation_posture}`."""
    text = (files("scout_contracts") / "grading_schema.json").read_text(encoding="utf-8")
    return dict(json.loads(text))


_PROPERTIES: dict[str, Any] = grade_schema()["$defs"]["grade"]["properties"]
FIELDS = tuple(_PROPERTIES)
TEXT_FIELDS = tuple(name for name in FIELDS if _PROPERTIES[name].get("$ref") == "#/$defs/text")


@frozen
class Detail:
    """One question of the causal form."""

    name: str
    title: str
    choices: tuple[str, ...]
    """This is empty when the answer is free text."""
    when: Mapping[str, str]
    """It is asked only if these other fields have these values."""


@frozen
class Dimension:
    name: str
    title: str
    details: tuple[Detail, ...]


def causal_form() -> list[Dimension]:
    """The ways to fail, each with the details that it requires."""
    return [
        Dimension(each["const"], each["title"], tuple(_details(each["const"])))
        for each in grade_schema()["$defs"]["dimension"]["oneOf"]
    ]


def _details(dimension: str) -> Iterator[Detail]:
    for name, field in _PROPERTIES.items():
        if field.get("x-dimension") == dimension:
            choices = tuple(filter(None, field.get("enum", ())))
            yield Detail(name, field["title"], choices, field.get("x-when", {}))


def contract_problems(grade: Mapping[str, Any], posture: str | None) -> tuple[str, ...]:
    """What the schema finds wrong with a grade, in words that never quote its free text."""
    # The schema checks only whether a text is blank, so many grades share one cached result.
    shape = {
        name: ("text" if value.strip() else "")
        if name in TEXT_FIELDS and isinstance(value, str)
        else value
        for name, value in grade.items()
    }
    return _problems(json.dumps({"grade": shape, "evaluation_posture": posture}, default=repr))


@lru_cache(maxsize=4096)
def _problems(envelope: str) -> tuple[str, ...]:
    from jsonschema import Draft202012Validator

    errors = list(Draft202012Validator(grade_schema()).iter_errors(json.loads(envelope)))
    # A misspelt value also breaks the rules between fields, which is not worth reporting again.
    of_fields = [error for error in errors if "allOf" not in error.absolute_schema_path]
    messages = map(_about_field, of_fields) if of_fields else map(_broken_rule, errors)
    return tuple(dict.fromkeys(messages))


def _about_field(error: Any) -> str:
    if error.validator == "additionalProperties":
        name = min(set(error.instance) - set(FIELDS))
        return f"{name}: unknown field; the nearest is {get_close_matches(name, FIELDS, 1, 0)[0]!r}"
    if error.validator == "required":
        return str(error.message)
    name = error.absolute_path[1] if len(error.absolute_path) > 1 else error.absolute_path[0]
    if error.validator in ("enum", "oneOf"):
        choices = [c["const"] if isinstance(c, dict) else c for c in error.validator_value if c]
        return f"{name}: expected one of {', '.join(choices)}, not {repr(error.instance)[:60]}"
    if name == "dimensions":
        return "dimensions: expected a list of at least one, with none given twice"
    return f"{name}: expected text that is not blank, or null"


def _broken_rule(error: Any) -> str:
    path = list(error.absolute_schema_path)
    owner = grade_schema() if path[0] == "allOf" else grade_schema()["$defs"]["grade"]
    return str(owner["allOf"][path[path.index("allOf") + 1]]["description"])
