"""The shape of each phase's answer, and how a model's text is read into it."""

import json
import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from jsonschema import Draft7Validator
from jsonschema.exceptions import best_match

from scout_core import Draft, Segment

_TEXT = {"type": "string"}
_CHOICES = ("confidence", "intent", "posture", "type", "verdict")
_THINKING = re.compile(r"\A.*?</think(?:ing)?>", re.DOTALL)
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_LONGEST = 200_000
_INTENTS = ("question", "problem", "request", "praise", "leaving", "mention")
_INTENT_MEANING = (
    "What the author wants. problem: something is broken. request: a feature. leaving: is giving "
    "up the project. mention: none of the rest, as in news or a chore."
)


def _record(*optional: str, **properties: Any) -> dict[str, Any]:
    required = [name for name in properties if name not in optional]
    return {
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": False,
    }


def _one_of(*choices: str) -> dict[str, Any]:
    return {"type": "string", "enum": list(choices)}


def _list(items: Mapping[str, Any]) -> dict[str, Any]:
    return {"type": "array", "items": items}


_SEGMENTS = [
    _record(type=_one_of("declarative"), fact_id=_TEXT, text=_TEXT),
    _record(type=_one_of("resource"), resource_id=_TEXT),
    _record(type=_one_of("question", "framing"), text=_TEXT),
]
_DRAFT = _record(
    "abstain_reason",
    posture=_one_of("answer", "engage", "ask", "abstain"),
    segments=_list({"anyOf": _SEGMENTS}),
    abstain_reason=_TEXT,
)
_SCHEMAS = {
    "relevance": _record(
        "confidence",
        "intent",
        reason=_TEXT,
        relevant={"type": "boolean"},
        confidence=_one_of("low", "medium", "high"),
        # It is explained here, because a change to the prompt's file would demote a promoted task.
        intent=_one_of(*_INTENTS) | {"description": _INTENT_MEANING},
    ),
    "draft": _DRAFT,
    "critic": _record(
        "revised_draft",
        reason=_TEXT,
        verdict=_one_of("approve", "revise", "reject"),
        revised_draft={"anyOf": [{"type": "null"}, _DRAFT]},
    ),
    "propose": _record(
        description=_TEXT,
        keywords=_list(_TEXT),
        facts=_list(_record(sentence={"type": "integer"}, text=_TEXT, questions=_list(_TEXT))),
    ),
}


@cache
def schema_to_send(phase: str) -> Any:
    """Providers enforce a schema only if it requires every property."""

    def require_all(node: dict[str, Any]) -> dict[str, Any]:
        return node | {"required": list(node["properties"])} if "required" in node else node

    return json.loads(json.dumps(_SCHEMAS[phase]), object_hook=require_all)


def read_answer(phase: str, text: str) -> dict[str, Any]:
    """Find the answer in a model's text. Raises `ValueError`, saying what is wrong with it."""
    answer: dict[str, Any] = _json_in(text)
    if isinstance(answer, dict) and answer.get("intent") not in _INTENTS:
        answer.pop("intent", None)  # The judgment stands without it, and the annotator gives one.
    if error := best_match(Draft7Validator(_SCHEMAS[phase]).iter_errors(answer)):
        raise ValueError(f"{error.json_path}: {error.message[:200]}")
    if answer.get("verdict") == "revise" and not answer.get("revised_draft"):
        raise ValueError("it says revise, and gives no revised draft")
    draft = answer["revised_draft"] if answer.get("verdict") == "revise" else answer
    if draft.get("segments") == [] and draft["posture"] != "abstain":
        raise ValueError("the draft is empty, and does not abstain")
    return answer


def _json_in(text: str) -> Any:
    """Read all of the text, or its one code fence. JSON in mid-sentence may come from a post."""
    body = text.strip()
    if not body.startswith(("{", "```")):
        body = _THINKING.sub("", body).strip()
    if body.startswith("<think"):
        raise ValueError("it stopped while it was thinking")
    if not body.startswith("{") and body.count("```") >= 2:
        fenced = body.partition("```")[2].rpartition("```")[0]
        body = re.sub(r"\A(?i:json)", "", fenced)
    if len(body) > _LONGEST:
        raise ValueError(f"it is longer than {_LONGEST:,} characters")
    try:
        return json.loads(body, object_hook=_tidied)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"it is not JSON: {_UNSTORABLE.sub('?', body[:80])!r}") from error


def _tidied(record: dict[str, Any]) -> dict[str, Any]:
    # Anthropic's structured outputs do not promise the case of an enum's value.
    for key, value in record.items():
        if isinstance(value, str):
            record[key] = _UNSTORABLE.sub("?", value.lower() if key in _CHOICES else value)
    return record


def draft_from(answer: Mapping[str, Any]) -> Draft:
    if answer["posture"] == "abstain":
        reason = answer.get("abstain_reason") or "The model found nothing to say."
        return Draft("abstain", abstain_reason=reason)
    return Draft(answer["posture"], tuple(Segment(**segment) for segment in answer["segments"]))
